/* A voice as one block plays it. If the sound runs out before more has come, everything waits: the
 * sound, the lips and the words go on together after a pause. */
#pragma once

#include "bml/language/behaviour.h"

/* From `from` on the voice's clock, it is `delay` behind its start, counting earlier pauses. */
typedef struct {
    BmlTime from, delay;
} Pause;

typedef struct Recital {
    const Voicing *voicing;
    Voice *voice; /* the voicing's if that is whole, and otherwise its own */
    ARRAY(Pause) pauses;
    ARRAY(const Mark *) cited; /* words that are reported because something is timed by them */
    MarkList ahead;            /* reported marks and words that the sound has not got to, */
    MarkList fresh;            /* and those that it got to with the last clip */
    size_t listed_marks, listed_words; /* so many of the voice's have been in those */
    uint64_t ticket;                   /* by which a synthesizer addresses it; 0 if none does */
    BmlTime wanted;                    /* it is not ready until it is this long, or complete */
    BmlTime due; /* its start, from its block's; BML_NEVER until that is known */

    /* On the character's clock. */
    BmlTime ready;    /* from when it can be started, or BML_NEVER */
    BmlTime fed;      /* last */
    BmlTime start;    /* BML_NEVER until it has started */
    BmlTime silenced; /* by another speech, or BML_NEVER */
} Recital;

/* `voicing` must outlive it. */
Recital *recital_create(const Voicing *voicing, BmlTime now, Report *report);
void recital_destroy(Recital *recital);
size_t recital_bytes(const Recital *recital);

/* The voice must be incomplete, and must not refuse the clip. */
void recital_feed(Recital *recital, const Clip *clip, BmlTime now, Report *report);

void recital_cite(Recital *recital, const Mark *mark);

static inline Pause recital_last_pause(const Recital *recital) {
    return recital->pauses.count ? recital->pauses.items[recital->pauses.count - 1] : (Pause){0};
}

/* How long after its start the voice's `time` is played. BML_NEVER stays so. */
BmlTime recital_offset(const Recital *recital, BmlTime time);

/* How much of the voice has been played by `now`, which is not before the last feed. */
BmlTime recital_played(const Recital *recital, BmlTime now);
