/* One utterance as far as it has arrived: its sound, its mouth shapes and its words, all on the
 * clock of that sound. A whole utterance is one clip, and a stream is many. */
#pragma once

#include "bml/speech/lips.h"
#include "bml/speech/marks.h"
#include "bml/speech/prose.h"
#include "bml/speech/writing.h"

typedef enum {
    SOURCE_AUDIO,
    SOURCE_TIMINGS, /* alone: it is mouthed in silence */
    SOURCE_TEXT,    /* a synthesizer makes it from words that are known beforehand */
} VoiceSource;

typedef struct {
    VoiceSource source;
    const Prose *prose;
    size_t prose_reached; /* its words before this one have been heard */
    PcmDecoder decoder;
    Samples samples;
    Lips lips;
    Marks marks;
    size_t timed_words;    /* the first so many have their times */
    size_t prose_marks;    /* the first so many marks take theirs from words, */
    size_t placed_marks;   /* and so many of those have */
    Tier word_tier;        /* whichever of words and characters came first */
    ARRAY(Letter) letters; /* of a word that characters have begun */
    char spelling[MAX_WORD_BYTES + 1];
    BmlTime length; /* of the sound; or if it has none, of the timings */
    bool is_complete;
    unsigned revision; /* counts the clips */
} Voice;

/* `prose` gives its marks, and for SOURCE_TEXT its words too. It must outlive the voice. */
Voice *voice_create(const Prose *prose, VoiceSource source);
void voice_destroy(Voice *voice);
size_t voice_bytes(const Voice *voice);

/* 0 while there is no sound. */
static inline int voice_sample_rate(const Voice *voice) {
    return voice->samples.count > 0 ? voice->decoder.format.sample_rate : 0;
}

/* Why the clip cannot be added, or NULL. */
const char *voice_refusal(const Voice *voice, const Chunk *chunk);

/* A word or mark that would fall before `unplayed` is put there, so that it is still reported.
 * Faults that spoil nothing else are reported under `path`. */
void voice_add(Voice *voice, const Chunk *chunk, BmlTime unplayed, Report *report,
               const Path *path);

/* When a mark is reached, or BML_NEVER while the sound has not got that far. */
static inline BmlTime voice_mark_time(const Voice *voice, const Mark *mark) {
    if (mark->time < voice->length) {
        return mark->time;
    }
    return voice->is_complete ? voice->length : BML_NEVER;
}
