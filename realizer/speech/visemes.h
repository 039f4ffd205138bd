/* From timed mouth shapes to the posture of the mouth at any instant. */
#pragma once

#include "bml/language/behaviour.h"

/* Each runs from 0 to 1. */
typedef enum {
    MOUTH_JAW,
    MOUTH_PUCKER,
    MOUTH_FUNNEL,
    MOUTH_SPREAD,
    MOUTH_TEETH, /* the lips drawn off them */
    MOUTH_TONGUE_OUT,
    MOUTH_TONGUE_UP,
    MOUTH_VISEMES, /* the same posture as a mixture of visemes, for avatars that have those */
    MOUTH_BUSY =
        MOUTH_VISEMES + VISEME_COUNT, /* how far speech has the mouth, as against the expression */
    MOUTH_SEALED,                     /* the lips meet */
    MOUTH_TUCKED,                     /* the lower lip meets the upper teeth */
    ARTICULATOR_COUNT,
} Articulator;

/* A stretch of time during which a consonant must be fully formed. */
typedef struct {
    BmlTime from, until;
    bool on_teeth;
} Closure;

/* Times count from its start. A zeroed utterance is silence. */
typedef struct {
    const Phones *source;
    BmlTime compiled; /* how much of the source is in the phones and closures */
    Phones phones;
    ARRAY(Closure) closures;
    bool anticipates;
    BmlTime length;  /* as the timeline counts it */
    BmlTime settles; /* when the mouth is back at rest, a little later */
} Utterance;

/* A long utterance is compiled a stretch at a time, so `speech` must last until it ends or is
 * cleared. */
Utterance utterance_compile(const Speech *speech);
void utterance_clear(Utterance *utterance);

/* When the next stretch is due, or BML_NEVER. */
BmlTime utterance_next_stretch(const Utterance *utterance);
void utterance_compile_stretch(Utterance *utterance, BmlTime time);

/* All zeros, with zero velocity, at time 0 and from `settles` on. */
void utterance_sample(const Utterance *utterance, BmlTime time, float mouth[ARTICULATOR_COUNT]);
