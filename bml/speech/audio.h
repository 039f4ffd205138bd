/* A stream of audio, as one channel of 16-bit samples. Its bytes may be bare samples, WAV files or
 * a compressed format, and may be cut anywhere. */
#pragma once

#include "base/report.h"
#include "bml/speech/pcm.h"

/* How much sound one message's compressed audio may be decoded to. A stream's chunks are decoded
 * while their character waits. */
enum { MAX_DECODED_SECONDS = 15 * 60, MAX_DECODED_CHUNK_SECONDS = 120 };

/* The bytes that one message brings. */
typedef struct {
    PcmFormat format; /* as the message gave it */
    BmlBytes bytes;
    const BmlDecoder *decoder; /* or NULL */
} AudioPiece;

typedef enum {
    AUDIO_UNKNOWN, /* too few bytes have come to tell */
    AUDIO_BARE,
    AUDIO_WAV_SAMPLES,
    AUDIO_WAV_END, /* after a WAV file's samples */
    AUDIO_COMPRESSED,
} AudioPart;

/* Where in its file the next byte is. */
typedef struct {
    AudioPart part;
    PcmFormat format;
    const char *compression; /* the format's name, for AUDIO_COMPRESSED */
    size_t samples_left;     /* bytes, as a WAV header stated them */
    size_t padding;          /* bytes after those */
    size_t to_skip;          /* bytes of metadata */
} AudioPlace;

/* Zeroed, it is empty. */
typedef struct {
    Samples samples; /* from the first that has not been freed */
    size_t freed;    /* how many have been */
    int sample_rate; /* 0 while there are no samples */

    AudioPlace place;
    ARRAY(char) held; /* bytes whose meaning depends on those that follow */
    PcmDecoder pcm;
    const BmlDecoder *decoder;
    void *stream;      /* the decoder's */
    bool lacks_header; /* its first piece was refused, so that the later ones would be noise */
} Audio;

void audio_clear(Audio *audio);

static inline size_t audio_count(const Audio *audio) {
    return audio->freed + audio->samples.count;
}

static inline BmlTime audio_length(const Audio *audio) {
    return audio->sample_rate ? duration_of_samples(audio_count(audio), audio->sample_rate) : 0;
}

/* The sample at `index`, which has not been freed, and is at most the count. */
static inline const int16_t *audio_at(const Audio *audio, size_t index) {
    assert(index >= audio->freed && index <= audio_count(audio));
    return audio->samples.items + (index - audio->freed);
}

/* About how much memory it owns. */
size_t audio_bytes(const Audio *audio);

/* Whether the piece can be added. If not, the cause is reported under its message's `path`, and
 * nothing changes, except that the rest of a file whose beginning is refused will be refused too.
 */
bool audio_accepts(Audio *audio, AudioPiece piece, bool is_last, Report *report, const Path *path);

/* Adds a piece that it accepts. Returns NULL, or why no more can be decoded, which the
 * caller frees; nothing more may be added then. `max_seconds` limits compressed audio. */
char *audio_add(Audio *audio, AudioPiece piece, bool is_last, int max_seconds);

/* Puts silence before the samples, none of which have been freed. */
void audio_delay(Audio *audio, BmlTime delay);

/* May free the samples before `time`. It does once they are a fair part of the whole. */
void audio_free_before(Audio *audio, BmlTime time);
