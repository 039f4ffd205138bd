/* Decodes uncompressed samples to one channel of 16-bit samples. */
#pragma once

#include "base/clock.h"
#include "base/memory.h"
#include "bml/language/vocabulary.h"
#include "libbml.h"

enum { LOWEST_SAMPLE_RATE = 8000, HIGHEST_SAMPLE_RATE = 96000, MOST_CHANNELS = 8 };

/* A WAV file may have up to this many times the highest rate. */
enum { MOST_DECIMATION = 4 };

typedef enum {
    ENCODING_NONE,
    ENCODING_S16,
    ENCODING_F32,
    ENCODING_MU_LAW,
    ENCODING_A_LAW,
    ENCODING_U8,
    ENCODING_S24,
    ENCODING_S32,
    ENCODING_F64,
    ENCODING_COUNT,
} Encoding;

extern const Vocabulary pcm_encodings;

/* Each member is 0 if it is not known. */
typedef struct {
    int sample_rate, channels;
    Encoding encoding;
} PcmFormat;

/* What `given` says, or else what was said before, or else 16-bit mono. */
PcmFormat pcm_format_after(PcmFormat old, PcmFormat given);

/* Reads a WAV file's "fmt " chunk. Returns NULL, or its fault. The format's encoding is
 * ENCODING_NONE if it is none of those above. A rate past the highest is halved, and the channels
 * are doubled, so that each two samples are averaged. */
const char *pcm_read_wav_format(BmlBytes chunk, PcmFormat *format);

typedef ARRAY(int16_t) Samples;

/* Starts zeroed, apart from its format. */
typedef struct {
    PcmFormat format;
    uint8_t partial[sizeof(double) * MOST_CHANNELS * MOST_DECIMATION]; /* an incomplete frame */
    size_t partial_length;
} PcmDecoder;

/* Makes room for `count` more samples, and returns where they go. */
int16_t *samples_make_room(Samples *samples, size_t count);

/* Appends to `samples`. The bytes may begin and end inside a frame. */
void pcm_decode(PcmDecoder *decoder, BmlBytes bytes, Samples *samples);
