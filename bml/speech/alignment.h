/* A voice's phones, end to end on its audio's clock, built from timings of any tier. Where there
 * are no timings, the phones are VISEME_FROM_AUDIO. */
#pragma once

#include "bml/speech/phonemes.h"

/* A tier is one kind of timed annotation of the audio. From TIER_WORDS on, each gives the mouth's
 * shape more exactly than the one before. */
typedef enum {
    TIER_MARKS,
    TIER_WORDS,
    TIER_CHARACTERS,
    TIER_VISEMES,
    TIER_PHONEMES,
    TIER_COUNT,
} Tier;

/* Zeroed, it is empty. */
typedef struct {
    Phones phones;
    Tier tier;         /* the most exact tier given so far; the others are ignored */
    BmlTime timed_end; /* where the timings end; the phones may go on past it */
    bool is_open;      /* the last timing had no end, so it lasts until the next */
} Alignment;

/* These two replace the phones from the new one's start on. */
void alignment_add_phone(Alignment *alignment, Phone phone);

/* With an `end` of BML_NEVER, the phoneme lasts until the next one that is added. */
void alignment_add_articulation(Alignment *alignment, Articulation articulation, BmlTime start,
                                BmlTime end);

/* A copy of the timed phones from `time` on. The caller frees its items. */
Phones alignment_copy_from(const Alignment *alignment, BmlTime time);

/* May forget the phones that end before `time`. The first that is left then starts at 0. */
void alignment_forget_before(Alignment *alignment, BmlTime time);

/* Makes the phones last at least until `length`. */
void alignment_extend(Alignment *alignment, BmlTime length);
