/* The audio, phones and words of one speech, as far as they have arrived. All times are on the
 * audio's clock. A whole speech is added as one chunk, and a stream as many. */
#pragma once

#include "bml/speech/alignment.h"
#include "bml/speech/marks.h"
#include "bml/speech/pcm.h"
#include "bml/speech/words.h"

typedef enum { STRESS_UNKNOWN, STRESS_NONE, STRESS_GIVEN } Stress;

typedef struct {
    char *text;
    BmlTime start;
    BmlTime end; /* BML_NEVER if it was not given */
    Stress stress;
} TimedText;

typedef ARRAY(TimedText) Timings;

/* The part of a speech that one message brings: audio, timings, or both. It owns what it points
 * to. A zeroed chunk is empty. */
typedef struct {
    PcmFormat format;
    BmlBytes audio;            /* samples, with no file header */
    Timings tiers[TIER_COUNT]; /* each sorted by start, except the characters */
    bool is_relative;          /* its times count from its own audio's start, not the speech's */
    bool is_last;
} Chunk;

void chunk_clear(Chunk *chunk);
/* About how much memory the chunk owns. */
size_t chunk_bytes(const Chunk *chunk);
bool chunk_has_timings(const Chunk *chunk);

typedef enum {
    SOURCE_AUDIO,
    SOURCE_TIMINGS, /* timings with no audio, which are mouthed in silence */
    SOURCE_TEXT,    /* a synthesizer speaks words that are known beforehand */
} VoiceSource;

typedef struct {
    VoiceSource source;
    const SayText *say_text;
    size_t say_text_reached; /* the text's words before this one have been matched to timings */
    PcmDecoder decoder;
    Samples samples;
    Alignment alignment;
    Marks marks;
    char opening[sizeof(((SayText *)0)->opening)]; /* the symbols before the first word */
    size_t timed_words;                            /* how many of the words have their times */
    size_t say_text_marks; /* how many marks are from the text, and take their times from words */
    size_t placed_marks;   /* how many of those have their times */
    Tier word_tier;        /* times the words: whichever of words and characters came first */
    ARRAY(Letter) letters; /* the word that character timings have begun, and its text */
    char spelling[MAX_WORD_BYTES + 1];
    BmlTime length; /* of the audio, or of the timings if there is none */
    bool is_complete;
    bool has_warned_of_word_limit;
    unsigned revision; /* counts the chunks */
} Voice;

/* The text gives the voice its marks, and for SOURCE_TEXT its words too. It must outlive the
 * voice. */
Voice *voice_create(const SayText *say_text, VoiceSource source);
void voice_destroy(Voice *voice);
size_t voice_bytes(const Voice *voice);

/* 0 while there is no audio. */
static inline int voice_sample_rate(const Voice *voice) {
    return voice->samples.count > 0 ? voice->decoder.format.sample_rate : 0;
}

/* Why the chunk cannot be added, or NULL. */
const char *voice_refusal(const Voice *voice, const Chunk *chunk);

/* Adds a chunk that voice_refusal allows. `unplayed` is the first time that has not been played: a
 * word or mark before it is moved there, so that it is still reported. Warnings go under `path`. */
void voice_add(Voice *voice, const Chunk *chunk, BmlTime unplayed, Report *report,
               const Path *path);

/* When a mark is reached, or BML_NEVER while the audio is shorter than that. */
static inline BmlTime voice_mark_time(const Voice *voice, const Mark *mark) {
    if (mark->time < voice->length) {
        return mark->time;
    }
    return voice->is_complete ? voice->length : BML_NEVER;
}
