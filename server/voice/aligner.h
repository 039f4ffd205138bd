/* Forced alignment: finds when each word of a transcript, and each of its phonemes, is said. */
#pragma once

#include "server/voice/timing.h"

typedef struct Aligner Aligner;

/* It loads its model when it first needs it. Use it from one thread at a time. */
Aligner *aligner_create(void);
void aligner_destroy(Aligner *aligner);

typedef enum {
    ALIGN_WHOLE,       /* the sound has all the words, and no others */
    ALIGN_BEGINNING,   /* the sound and the words begin together, and either may stop early */
    ALIGN_TIMED_WORDS, /* the words have their times already, and keep them */
} AlignMode;

typedef struct {
    size_t word_count;   /* how many of the words, from the first, have been timed */
    TimingList phonemes; /* of those words, in ARPABET; the caller clears them */
    const char *warning; /* why the times are only estimated, if the sender should know; static */
} Aligned;

/* Fills in the times of `words`, which are plain spoken words with their punctuation, in the
 * language of the BCP 47 tag `lang`. The result depends only on the arguments. Every word is timed,
 * except that ALIGN_BEGINNING times only those that are sure to have ended within the sound.
 * Where the words cannot be aligned, their times are estimated, and they have no phonemes. */
Aligned aligner_align(Aligner *aligner, Sound sound, TimingList *words, const char *lang,
                      AlignMode mode);
