/* Opus (RFC 7845) and Vorbis in Ogg. Files that follow each other are the links of a chain. */
#include "server/audio/codec.h"

#include <opus_multistream.h>
#include <vorbis/codec.h>

enum {
    OPUS_HZ = 48000,
    LONGEST_OPUS_FRAMES = OPUS_HZ * 120 / 1000,
    OPUS_HEADERS = 2,
    VORBIS_HEADERS = 3,
    MOST_CHANNELS = 8,
    READ_BYTES = 4096,
    LONGEST_PACKET_BYTES = 16 << 20, /* a header may hold a picture */
};

typedef enum { LINK_NONE, LINK_OPUS, LINK_VORBIS } LinkKind;

typedef struct {
    LinkKind kind;
    ogg_stream_state stream;
    int headers_due;
    bool has_open_packet;

    OpusMSDecoder *opus;
    int channels;
    int64_t pre_skip; /* frames still to be dropped */
    int64_t position; /* the granule position of the next frame */

    vorbis_info info;
    vorbis_comment comment;
    vorbis_dsp_state synthesis;
    vorbis_block block;
} Link;

typedef struct {
    ogg_sync_state sync;
    Link link;
    bool is_past_first_pages; /* of the streams that are multiplexed in this link */
} Ogg;

/* ---- Opus ---- */

static const char *read_opus_head(Link *link, const ogg_packet *packet) {
    enum { CHANNELS = 9, PRE_SKIP = 10, GAIN = 16, FAMILY = 18, STREAMS, COUPLED, MAPPING };
    const uint8_t *head = packet->packet;
    if (packet->bytes <= FAMILY || (head[FAMILY] && packet->bytes < MAPPING + head[CHANNELS])) {
        return AUDIO_DAMAGED;
    }
    link->channels = head[CHANNELS];
    if (link->channels > MOST_CHANNELS) {
        return "has more than 8 channels";
    }
    link->pre_skip = (int64_t)read_little_endian(head + PRE_SKIP, 2);
    link->opus =
        head[FAMILY]
            ? opus_multistream_decoder_create(OPUS_HZ, link->channels, head[STREAMS], head[COUPLED],
                                              head + MAPPING, NULL)
            : opus_multistream_decoder_create(OPUS_HZ, link->channels, 1, link->channels - 1,
                                              (const uint8_t[MOST_CHANNELS]){0, 1}, NULL);
    if (!link->opus) {
        return AUDIO_DAMAGED;
    }
    opus_int32 gain = (int16_t)read_little_endian(head + GAIN, 2);
    opus_multistream_decoder_ctl(link->opus, OPUS_SET_GAIN(gain));
    return NULL;
}

static void decode_opus(Link *link, const ogg_packet *packet, const ogg_page *page, Mixer *mixer) {
    float *samples =
        memory_allocate_array((size_t)link->channels * LONGEST_OPUS_FRAMES, sizeof *samples);
    int64_t frames = opus_multistream_decode_float(
        link->opus, packet->packet, (opus_int32)packet->bytes, samples, LONGEST_OPUS_FRAMES, 0);
    if (frames < 0) {
        mixer->error = AUDIO_DAMAGED;
    } else {
        int64_t first = link->pre_skip < frames ? link->pre_skip : frames;
        int64_t granule = ogg_page_granulepos(page);
        bool is_trimmed = ogg_page_eos(page) && granule >= 0 && granule - link->position < frames;
        int64_t end = is_trimmed ? granule - link->position : frames;
        mixer_set_rate(mixer, OPUS_HZ);
        mixer_add_interleaved(mixer, samples + first * link->channels,
                              end > first ? (size_t)(end - first) : 0, link->channels);
        link->pre_skip -= first;
        bool has_position = packet->granulepos >= 0 && packet->granulepos < INT64_MAX / 2;
        link->position = has_position ? packet->granulepos : link->position + frames;
    }
    free(samples);
}

/* ---- Vorbis ---- */

static const char *read_vorbis_header(Link *link, ogg_packet *packet) {
    if (vorbis_synthesis_headerin(&link->info, &link->comment, packet) != 0) {
        return AUDIO_DAMAGED;
    }
    if (link->info.channels > MOST_CHANNELS) {
        return "has more than 8 channels";
    }
    if (link->headers_due == 0 && (vorbis_synthesis_init(&link->synthesis, &link->info) != 0 ||
                                   vorbis_block_init(&link->synthesis, &link->block) != 0)) {
        return AUDIO_DAMAGED;
    }
    return NULL;
}

static void decode_vorbis(Link *link, ogg_packet *packet, Mixer *mixer) {
    if (vorbis_synthesis(&link->block, packet) != 0 ||
        vorbis_synthesis_blockin(&link->synthesis, &link->block) != 0) {
        mixer->error = AUDIO_DAMAGED;
        return;
    }
    float **channels = NULL;
    int frames = vorbis_synthesis_pcmout(&link->synthesis, &channels);
    mixer_set_rate(mixer, link->info.rate);
    for (int i = 0; i < frames; i++) {
        float sum = 0;
        for (int channel = 0; channel < link->info.channels; channel++) {
            sum += channels[channel][i];
        }
        mixer_add(mixer, sum / (float)link->info.channels);
    }
    vorbis_synthesis_read(&link->synthesis, frames);
}

/* ---- Pages ---- */

static void link_clear(Link *link) {
    if (link->opus) {
        opus_multistream_decoder_destroy(link->opus);
    }
    vorbis_block_clear(&link->block);
    vorbis_dsp_clear(&link->synthesis);
    vorbis_comment_clear(&link->comment);
    vorbis_info_clear(&link->info);
    ogg_stream_clear(&link->stream);
    *link = (Link){0};
}

/* Live encoders often leave out the flag that marks the last page, so it is not asked for. */
static bool link_is_unfinished(const Link *link) {
    return link->headers_due > 0 || link->has_open_packet;
}

/* Does nothing unless this is the first page of a stream that can be decoded. */
static void link_begin(Link *link, const ogg_page *page) {
    CodecInput body = {page->body, .length = (size_t)page->body_len};
    if (input_has(&body, 0, "OpusHead")) {
        *link = (Link){LINK_OPUS, .headers_due = OPUS_HEADERS};
    } else if (input_has(&body, 0, "\1vorbis")) {
        *link = (Link){LINK_VORBIS, .headers_due = VORBIS_HEADERS};
        vorbis_info_init(&link->info);
    } else {
        return;
    }
    ogg_stream_init(&link->stream, ogg_page_serialno(page));
}

static void read_packet(Link *link, ogg_packet *packet, const ogg_page *page, Mixer *mixer) {
    bool is_header = link->headers_due > 0;
    link->headers_due -= is_header;
    if (is_header && link->kind == LINK_VORBIS) {
        mixer->error = read_vorbis_header(link, packet);
    } else if (is_header) {
        mixer->error = link->opus ? NULL : read_opus_head(link, packet);
    } else if (packet->bytes > 0 && link->kind == LINK_VORBIS) {
        decode_vorbis(link, packet, mixer);
    } else if (packet->bytes > 0) {
        decode_opus(link, packet, page, mixer);
    }
}

static void read_packets(Link *link, ogg_page *page, Mixer *mixer) {
    enum { FULL_SEGMENT = 255 };
    if (ogg_stream_pagein(&link->stream, page) != 0 ||
        link->stream.body_fill > LONGEST_PACKET_BYTES) {
        mixer->error = AUDIO_DAMAGED;
    }
    link->has_open_packet = page->header[page->header_len - 1] == FULL_SEGMENT;
    ogg_packet packet;
    for (int status = 0;
         !mixer->error && (status = ogg_stream_packetout(&link->stream, &packet));) {
        if (status < 0) {
            mixer->error = "has a page missing";
        } else {
            read_packet(link, &packet, page, mixer);
        }
    }
}

static void read_page(Ogg *ogg, ogg_page *page, Mixer *mixer) {
    Link *link = &ogg->link;
    bool is_first = ogg_page_bos(page);
    if (is_first && ogg->is_past_first_pages) {
        mixer->error = link_is_unfinished(link) ? AUDIO_CUT_SHORT : NULL;
        link_clear(link);
    }
    ogg->is_past_first_pages = !is_first;
    if (is_first && !link->kind) {
        link_begin(link, page);
    }
    if (link->kind && ogg_page_serialno(page) == link->stream.serialno) {
        read_packets(link, page, mixer);
    } else if (!link->kind && !is_first) {
        mixer->error = "has no header of Opus or Vorbis";
    }
}

static bool step(void *state, CodecInput *input, Mixer *mixer) {
    Ogg *ogg = state;
    ogg_page page;
    long page_bytes = ogg_sync_pageseek(&ogg->sync, &page);
    if (page_bytes > 0) {
        read_page(ogg, &page, mixer);
    } else if (page_bytes < 0) {
        mixer->error = AUDIO_DAMAGED;
    } else if (input->length > 0) {
        input->unwanted = input->length < READ_BYTES ? input->length : READ_BYTES;
        memcpy(memory_checked(ogg_sync_buffer(&ogg->sync, READ_BYTES)), input->data,
               input->unwanted);
        ogg_sync_wrote(&ogg->sync, (long)input->unwanted);
    }
    return page_bytes != 0 || input->length > 0;
}

static bool is_unfinished(const void *state) {
    const Ogg *ogg = state;
    return ogg->sync.fill > ogg->sync.returned || link_is_unfinished(&ogg->link);
}

static void clear(void *state) {
    Ogg *ogg = state;
    link_clear(&ogg->link);
    ogg_sync_clear(&ogg->sync);
}

const Codec ogg_codec = {sizeof(Ogg), step, is_unfinished, clear};
