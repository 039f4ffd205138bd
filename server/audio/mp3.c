/* MPEG audio layer III, through libmpg123. The frames are found here, because the library passes
 * over damage, and trims only the first of several files. */
#include "server/audio/tags.h"

#include <mpg123.h>

enum { HEADER_BYTES = 4 };

typedef struct {
    mpg123_handle *handle;
    uint64_t frames_due; /* by the count in the file's Xing frame */
} Mp3;

static bool is_mpeg1(const uint8_t *header) {
    return (header[1] >> 3 & 3) == 3;
}

/* The frame's length in bytes, or 0 if this is not a layer III header with a stated bit rate. */
static size_t frame_length(const uint8_t *header) {
    static const unsigned kilobits[2][16] = {
        {0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160},
        {0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320},
    };
    static const unsigned hertz[4][4] = {
        {11025, 12000, 8000}, {0}, {22050, 24000, 16000}, {44100, 48000, 32000}};
    unsigned bit_rate = 1000 * kilobits[is_mpeg1(header)][header[2] >> 4];
    unsigned rate = hertz[header[1] >> 3 & 3][header[2] >> 2 & 3];
    if ((header[1] & 0xE6) != 0xE2 || bit_rate == 0 || rate == 0) {
        return 0;
    }
    unsigned samples = is_mpeg1(header) ? 1152 : 576;
    return samples / 8 * bit_rate / rate + (header[2] >> 1 & 1);
}

/* Whether this is a Xing frame, which begins a file. If so, sets how many frames follow it. */
static bool read_xing(const CodecInput *frame, uint64_t *frames) {
    enum { FLAGS_END = 7, HAS_FRAMES = 1, FRAMES = 8, BYTES = 12 };
    static const size_t side_info_bytes[2][2] = {{17, 9}, {32, 17}};
    bool is_mono = frame->data[3] >> 6 == 3;
    size_t start = HEADER_BYTES + side_info_bytes[is_mpeg1(frame->data)][is_mono];
    if (frame->length < start + BYTES ||
        !(input_has(frame, start, "Xing") || input_has(frame, start, "Info"))) {
        return false;
    }
    const uint8_t *xing = frame->data + start;
    *frames = xing[FLAGS_END] & HAS_FRAMES ? read_big_endian(xing + FRAMES, 4) : 0;
    return true;
}

static void clear(void *state) {
    mpg123_delete(((Mp3 *)state)->handle);
}

/* Some encoders count the Xing frame itself. */
static bool is_unfinished(const void *state) {
    return ((const Mp3 *)state)->frames_due > 1;
}

static void begin_file(Mp3 *mp3) {
    clear(mp3);
    mp3->handle = memory_checked(mpg123_new(NULL, NULL));
    mpg123_param(mp3->handle, MPG123_FLAGS,
                 MPG123_QUIET | MPG123_GAPLESS | MPG123_FORCE_FLOAT | MPG123_NO_READAHEAD, 0);
    mpg123_open_feed(mp3->handle);
}

static void decode_frame(Mp3 *mp3, const CodecInput *frame, Mixer *mixer) {
    int status = mpg123_feed(mp3->handle, frame->data, frame->length);
    while (status == MPG123_OK || status == MPG123_NEW_FORMAT) {
        unsigned char *audio = NULL;
        size_t bytes = 0;
        long rate = 0;
        int channels = 0;
        status = mpg123_decode_frame(mp3->handle, NULL, &audio, &bytes);
        if (bytes > 0 && mpg123_getformat(mp3->handle, &rate, &channels, NULL) == MPG123_OK) {
            mixer_set_rate(mixer, rate);
            mixer_add_interleaved(mixer, (const float *)audio,
                                  bytes / sizeof(float) / (size_t)channels, channels);
        }
    }
    if (status != MPG123_NEED_MORE) {
        mixer->error = AUDIO_DAMAGED;
    }
}

static bool step(void *state, CodecInput *input, Mixer *mixer) {
    Mp3 *mp3 = state;
    if (input->length == 0 || (input->data[0] == 0xFF && input->length < HEADER_BYTES)) {
        return false;
    }
    CodecInput frame = {input->data,
                        .length = input->data[0] == 0xFF ? frame_length(input->data) : 0};
    if (frame.length == 0) {
        bool has_stepped = tag_skip(input, mixer);
        if (mixer->error && !mp3->handle) {
            mixer->error = "does not begin with a frame of MPEG layer III";
        }
        return has_stepped;
    }
    if (input->length < frame.length) {
        return false;
    }
    bool was_unfinished = is_unfinished(mp3);
    mp3->frames_due -= mp3->frames_due > 0;
    bool is_xing = read_xing(&frame, &mp3->frames_due);
    if (is_xing && was_unfinished) {
        mixer->error = AUDIO_CUT_SHORT;
        return true;
    }
    if (is_xing || !mp3->handle) {
        begin_file(mp3);
    }
    decode_frame(mp3, &frame, mixer);
    input->unwanted = frame.length;
    return true;
}

const Codec mp3_codec = {sizeof(Mp3), step, is_unfinished, clear};
