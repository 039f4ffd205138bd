/* FLAC, through libFLAC. That library cannot wait for bytes, so it is given whole frames. A frame
 * does not state its length, but its CRC-16 comes to 0 at its end, and rarely anywhere else. */
#include "server/audio/tags.h"

#include <FLAC/stream_decoder.h>
#include <math.h>

enum {
    SIGNATURE_BYTES = 4,
    BLOCK_HEAD_BYTES = 4,
    FILE_HEAD_BYTES = SIGNATURE_BYTES + BLOCK_HEAD_BYTES + FLAC__STREAM_METADATA_STREAMINFO_LENGTH,
    IS_LAST_BLOCK = 0x80,
    LONGEST_FRAME_BYTES = 4 << 20,
    MOST_FALSE_ENDS = 64,
};

/* The search for the end of one frame. */
typedef struct {
    size_t length;
    uint16_t crc;
    int false_ends;
} FrameSearch;

typedef struct {
    FLAC__StreamDecoder *decoder;
    bool is_in_metadata;
    uint64_t samples_due; /* by the file's STREAMINFO */
    FrameSearch search;

    /* For the callbacks. */
    CodecInput unread;
    Mixer *mixer;
    bool has_run_out, has_decoded;
} Flac;

static FLAC__StreamDecoderReadStatus on_read(const FLAC__StreamDecoder *decoder, FLAC__byte *buffer,
                                             size_t *bytes, void *state) {
    (void)decoder;
    Flac *flac = state;
    *bytes = *bytes < flac->unread.length ? *bytes : flac->unread.length;
    memcpy(buffer, flac->unread.data, *bytes);
    flac->unread.data += *bytes;
    flac->unread.length -= *bytes;
    flac->has_run_out = *bytes == 0;
    return *bytes ? FLAC__STREAM_DECODER_READ_STATUS_CONTINUE
                  : FLAC__STREAM_DECODER_READ_STATUS_ABORT;
}

static FLAC__StreamDecoderWriteStatus on_frame(const FLAC__StreamDecoder *decoder,
                                               const FLAC__Frame *frame,
                                               const FLAC__int32 *const channels[], void *state) {
    (void)decoder;
    Flac *flac = state;
    const FLAC__FrameHeader *header = &frame->header;
    float scale = ldexpf(1, 1 - (int)header->bits_per_sample) / (float)header->channels;
    mixer_set_rate(flac->mixer, header->sample_rate);
    for (uint32_t i = 0; i < header->blocksize; i++) {
        float sum = 0;
        for (uint32_t channel = 0; channel < header->channels; channel++) {
            sum += (float)channels[channel][i];
        }
        mixer_add(flac->mixer, sum * scale);
    }
    flac->samples_due -=
        header->blocksize < flac->samples_due ? header->blocksize : flac->samples_due;
    flac->has_decoded = true;
    return FLAC__STREAM_DECODER_WRITE_STATUS_CONTINUE;
}

static void on_error(const FLAC__StreamDecoder *decoder, FLAC__StreamDecoderErrorStatus status,
                     void *state) {
    (void)decoder;
    (void)status;
    Flac *flac = state;
    if (!flac->has_run_out) {
        flac->mixer->error = AUDIO_DAMAGED;
    }
}

static void clear(void *state) {
    Flac *flac = state;
    if (flac->decoder) {
        FLAC__stream_decoder_delete(flac->decoder);
    }
}

static bool is_unfinished(const void *state) {
    const Flac *flac = state;
    return flac->is_in_metadata || flac->samples_due > 0;
}

/* The library is shown only the first block, STREAMINFO. The rest, such as pictures, are skipped.
 */
static bool begin_file(Flac *flac, CodecInput *input) {
    enum { TOTAL_SAMPLES = 21, TOTAL_SAMPLES_BITS = 36 };
    if (input->length < FILE_HEAD_BYTES) {
        return false;
    }
    if (is_unfinished(flac)) {
        flac->mixer->error = AUDIO_CUT_SHORT;
        return true;
    }
    uint8_t head[FILE_HEAD_BYTES];
    memcpy(head, input->data, sizeof head);
    head[SIGNATURE_BYTES] |= IS_LAST_BLOCK;
    clear(flac);
    flac->decoder = memory_checked(FLAC__stream_decoder_new());
    flac->unread = (CodecInput){head, .length = sizeof head};
    FLAC__stream_decoder_init_stream(flac->decoder, on_read, NULL, NULL, NULL, NULL, on_frame, NULL,
                                     on_error, flac);
    if (head[SIGNATURE_BYTES] != (IS_LAST_BLOCK | FLAC__METADATA_TYPE_STREAMINFO) ||
        !FLAC__stream_decoder_process_until_end_of_metadata(flac->decoder)) {
        flac->mixer->error = AUDIO_DAMAGED;
    }
    flac->unread = (CodecInput){0};
    flac->samples_due = read_big_endian(head + TOTAL_SAMPLES, 5) % (1ULL << TOTAL_SAMPLES_BITS);
    flac->is_in_metadata = true;
    input->unwanted = SIGNATURE_BYTES;
    return true;
}

static bool skip_block(Flac *flac, CodecInput *input) {
    if (input->length < BLOCK_HEAD_BYTES) {
        return false;
    }
    flac->is_in_metadata = !(input->data[0] & IS_LAST_BLOCK);
    input->unwanted = BLOCK_HEAD_BYTES + read_big_endian(input->data + 1, 3);
    return true;
}

/* Goes on to the next place where the frame may end. Returns false if none has arrived. */
static bool find_possible_end(FrameSearch *search, const CodecInput *input) {
    while (search->length < input->length) {
        /* A byte's step of the polynomial x^16 + x^15 + x^2 + 1. */
        unsigned top = (unsigned)(search->crc >> 8) ^ input->data[search->length++];
        unsigned odd = __builtin_parity(top) ? 0x8003 : 0;
        search->crc = (uint16_t)((unsigned)search->crc << 8 ^ top << 1 ^ top << 2 ^ odd);
        if (search->crc == 0 || search->length == LONGEST_FRAME_BYTES) {
            return true;
        }
    }
    return false;
}

static bool read_frame(Flac *flac, CodecInput *input) {
    /* At the stream's end, trying what is left tells damage from a frame that is cut short. */
    bool may_be_whole = find_possible_end(&flac->search, input);
    if (!may_be_whole && !input->is_last) {
        return false;
    }
    flac->unread = (CodecInput){input->data, .length = flac->search.length};
    flac->has_run_out = flac->has_decoded = false;
    FLAC__stream_decoder_flush(flac->decoder);
    FLAC__stream_decoder_process_single(flac->decoder);
    if (flac->has_decoded) {
        input->unwanted = flac->search.length;
        flac->search = (FrameSearch){0};
    } else if (++flac->search.false_ends > MOST_FALSE_ENDS ||
               flac->search.length == LONGEST_FRAME_BYTES) {
        flac->mixer->error = AUDIO_DAMAGED;
    }
    return may_be_whole;
}

static bool step(void *state, CodecInput *input, Mixer *mixer) {
    Flac *flac = state;
    flac->mixer = mixer;
    if (input->length == 0) {
        return false;
    }
    if (flac->is_in_metadata) {
        return skip_block(flac, input);
    }
    if (flac->decoder && input->data[0] == 0xFF) {
        return read_frame(flac, input);
    }
    return input_has(input, 0, "fLaC") ? begin_file(flac, input) : tag_skip(input, mixer);
}

const Codec flac_codec = {sizeof(Flac), step, is_unfinished, clear};
