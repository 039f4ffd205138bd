/* Decodes a WAV file or bare samples to one channel of 16-bit samples. */
#pragma once

#include "base/clock.h"
#include "base/memory.h"
#include "bml/language/vocabulary.h"
#include "libbml.h"

enum { LOWEST_SAMPLE_RATE = 8000, HIGHEST_SAMPLE_RATE = 96000, MOST_CHANNELS = 8 };

typedef enum {
    ENCODING_NONE,
    ENCODING_S16,
    ENCODING_F32,
    ENCODING_MU_LAW,
    ENCODING_A_LAW,
    ENCODING_U8,
    ENCODING_S24,
    ENCODING_S32,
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

/* The kind of compressed or container file that `bytes` begin, such as "MP3", or NULL. */
const char *pcm_foreign_format(BmlBytes bytes);

bool pcm_is_wav(BmlBytes bytes);

/* Narrows `bytes` to the file's samples, and fills in `format`. The lengths in the header are not
 * trusted, since a service that streams cannot know them. Returns NULL, or the file's fault. */
const char *pcm_open_wav(BmlBytes *bytes, PcmFormat *format);

typedef ARRAY(int16_t) Samples;

/* Starts zeroed, apart from its format. */
typedef struct {
    PcmFormat format;
    uint8_t partial[MOST_CHANNELS * sizeof(float)]; /* a frame that the last bytes ended inside */
    size_t partial_length;
} PcmDecoder;

/* How many samples `length` bytes add at most. The format must be known. */
size_t pcm_sample_count(PcmFormat format, size_t length);

/* Appends to `samples`. The bytes may begin and end inside a frame. */
void pcm_decode(PcmDecoder *decoder, BmlBytes bytes, Samples *samples);
