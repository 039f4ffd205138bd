/* From timed mouth shapes to the posture of the mouth at any instant. */
#pragma once

#include "bml/model/behaviour.h"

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

/* A stretch of phones that is said without a break. */
typedef struct {
    Phones phones; /* borrowed */
    BmlTime origin, end;
    bool anticipates;
} Passage;

/* Times count from the passage's origin. A zeroed utterance is silence. */
typedef struct {
    Passage source;
    BmlTime compiled; /* how much of the source is in the phones and closures */
    Phones phones;
    ARRAY(Closure) closures;
    BmlTime length;  /* as the timeline counts it */
    BmlTime settles; /* when the mouth is back at rest, a little later */
} Utterance;

/* A long utterance is compiled a stretch at a time, so the phones must last until it ends or is
 * cleared. It can be sampled from `time` on. */
Utterance utterance_compile(Passage passage, BmlTime time);
void utterance_clear(Utterance *utterance);

/* When the next stretch is due, or BML_NEVER. */
BmlTime utterance_next_stretch(const Utterance *utterance);
void utterance_compile_stretch(Utterance *utterance, BmlTime time);

/* All zeros, with zero velocity, at time 0 and from `settles` on. `heard` is the posture that
 * VISEME_HEARD stands for then; NULL for rest. */
void utterance_sample(const Utterance *utterance, BmlTime time, const float *heard,
                      float mouth[ARTICULATOR_COUNT]);
