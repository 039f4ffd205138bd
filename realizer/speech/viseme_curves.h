/* Coarticulation: from a sequence of phones to the mouth's pose at any instant. */
#pragma once

#include "base/clock.h"
#include "bml/speech/phonemes.h"

/* A mouth's pose is an array of these, each 0..1. */
typedef enum {
    MOUTH_JAW,
    MOUTH_PUCKER,
    MOUTH_FUNNEL,
    MOUTH_SPREAD,
    MOUTH_TEETH, /* the lips are drawn back from the teeth */
    MOUTH_TONGUE_OUT,
    MOUTH_TONGUE_UP,
    MOUTH_VISEMES, /* the same pose as a weight for each Viseme, for avatars that have those */
    MOUTH_ACTIVE = MOUTH_VISEMES + VISEME_COUNT, /* how far speech displaces the expression */
    MOUTH_SEALED,                                /* the lips meet */
    MOUTH_TUCKED,                                /* the lower lip meets the upper teeth */
    ARTICULATOR_COUNT,
} Articulator;

/* The time for which the lips must be fully closed (p, b, m), or be on the teeth (f, v). */
typedef struct {
    BmlTime from, until;
    bool on_teeth;
} Closure;

/* The phones from `origin` to `end`, which are spoken without a break. */
typedef struct {
    Phones phones; /* borrowed */
    BmlTime origin, end;
    bool anticipates; /* false gives plain cross-fades, with no dominance */
} PhoneRange;

/* Times count from the source's origin. Zeroed curves are silence. */
typedef struct {
    PhoneRange source;
    BmlTime compiled; /* the source is in `phones` and `closures` up to this time */
    Phones phones;
    ARRAY(Closure) closures;
    BmlTime length;  /* as the timeline counts it */
    BmlTime settles; /* when the mouth is back at rest, a little later */
} VisemeCurves;

/* A long source is compiled a batch at a time, so its phones must last until the curves end or are
 * cleared. The result can be sampled from `time` on. */
VisemeCurves curves_compile(PhoneRange range, BmlTime time);
void curves_clear(VisemeCurves *curves);

/* When curves_compile_batch must next be called, or BML_NEVER. */
BmlTime curves_next_batch(const VisemeCurves *curves);
void curves_compile_batch(VisemeCurves *curves, BmlTime time);

/* Asks for the memory that curves_sample is likely to read; see memory_prefetch. */
void curves_prefetch(const VisemeCurves *curves, BmlTime time);

/* The pose is all zeros, with zero velocity, at time 0 and from `settles` on. `from_audio` is the
 * pose for VISEME_FROM_AUDIO at that time, or NULL for rest. */
void curves_sample(const VisemeCurves *curves, BmlTime time, const float *from_audio,
                   float mouth[ARTICULATOR_COUNT]);
