/* What decoder.c asks of the reader of each format, and what those readers share. */
#pragma once

#include "base/bytes.h"
#include "server/audio/mixer.h"

#include <string.h>

#define AUDIO_DAMAGED "is damaged"
#define AUDIO_CUT_SHORT "is cut short"

/* The bytes of a stream that have arrived and have not been consumed. */
typedef struct {
    const uint8_t *data;
    size_t length;
    bool is_last;
    size_t unwanted; /* how many bytes are to be skipped before the next step, arrived or not */
} CodecInput;

typedef struct {
    size_t state_bytes; /* the state starts zeroed */

    /* Reads one header, frame or page, or sets the mixer's error. Returns false if it needs more
     * bytes. What it decodes must not depend on how many bytes had arrived at each step. */
    bool (*step)(void *state, CodecInput *input, Mixer *mixer);

    /* Whether the file so far promises more than has been read. */
    bool (*is_unfinished)(const void *state);
    void (*clear)(void *state);
} Codec;

extern const Codec mp3_codec, ogg_codec, flac_codec, sound_file_codec;

static inline bool input_has(const CodecInput *input, size_t offset, const char *signature) {
    size_t length = strlen(signature);
    return input->length >= offset + length && memcmp(input->data + offset, signature, length) == 0;
}

static inline uint64_t read_big_endian(const uint8_t *bytes, size_t count) {
    uint64_t value = 0;
    for (size_t i = 0; i < count; i++) {
        value = value << 8 | bytes[i];
    }
    return value;
}
