/* The blendshapes round the eyes: blinks, and the lids and eyeLook shapes that follow the gaze. */
#pragma once

#include "base/math/curves.h"
#include "base/math/geometry.h"
#include "base/memory.h"

/* Time is cut into slots, each with one chance of an automatic blink at a hashed moment. So a
 * character that has not been advanced for a month has no blinks to catch up on. */
typedef struct {
    uint64_t seed;
    bool automatic;
    BmlTime decided;        /* the automatic blinks up to this time have been decided */
    BmlTime last_automatic; /* the start of the last automatic blink, or BML_NEVER */
    ARRAY(BmlTime) forced;  /* the starts of the forced blinks in progress, in order */
} Blinks;

/* Starts a blink that a behaviour asked for. */
void blinks_force(Blinks *blinks, BmlTime now);

/* Decides the automatic blinks up to `now`. Call it before `talking`, the span of the current
 * speech, changes. */
void blinks_update(Blinks *blinks, BmlTime now, Span talking);

/* When the last forced blink is over. */
BmlTime blinks_settles(const Blinks *blinks);

/* How far the forced blinks alone have shut the lids, from 0 to 1. */
float blinks_forced_closure(const Blinks *blinks, BmlTime time);

/* The angles at which an eyeLook shape is at 1. */
#define FULL_LOOK_SIDEWAYS DEGREES(35)
#define FULL_LOOK_VERTICAL DEGREES(28)

/* Sets the eyeLook shapes in `weights` from the eyes' angles within the head, in radians, each
 * turned inward by `vergence`. Then moves the lids with the eyeballs, closes them for blinks, and
 * reduces eyeWide and eyeSquint as they close. Call it after everything else that moves the lids.
 */
void eyes_apply(const Blinks *blinks, BmlTime time, Span talking, float left, float up,
                float vergence, float *weights);
