/* A voice's phones, end to end on its audio's clock, built from timings of any tier. Where there
 * are no timings, the phones are VISEME_FROM_AUDIO. */
#pragma once

#include "bml/speech/chunk.h"
#include "bml/speech/phonemes.h"

/* Zeroed, it is empty. */
typedef struct {
    Phones phones;
    Tier tier;         /* the most exact tier given so far; the others are ignored */
    BmlTime timed_end; /* where the timings end; the phones may go on past it */
    bool is_open;      /* the last timing had no end, so it lasts until the next */
} Alignment;

/* Returns whether timings of that tier are to be used. If so, less exact tiers are ignored from now
 * on. */
bool alignment_accept_tier(Alignment *alignment, Tier tier);

/* These two replace the phones from the new ones' start on. */
void alignment_add_phones(Alignment *alignment, const Phone *phones, size_t count);

/* With an `end` of BML_NEVER, the phoneme lasts until the next one that is added. */
void alignment_add_articulation(Alignment *alignment, Articulation articulation, BmlTime start,
                                BmlTime end);

/* Makes the phones last at least until `length`. */
void alignment_extend(Alignment *alignment, BmlTime length);
