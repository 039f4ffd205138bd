/* Thumb IK: poses the thumb so that its tip reaches a point. */
#pragma once

#include "bml/language/gesture.h"
#include "realizer/arm/hand/fingers.h"

typedef enum {
    THUMB_RELAXED,
    THUMB_OUT,
    THUMB_OPPOSED,
    THUMB_BESIDE,      /* along the side of the finger's first bone */
    THUMB_OVER,        /* on the back of the curled finger */
    THUMB_ACROSS,      /* on the palm, below the finger */
    THUMB_TOUCHING,    /* tip to tip */
    THUMB_ORIENTATION, /* opposite the fingertip, with a gap */
    THUMB_PLACE_COUNT,
} ThumbPlace;

typedef struct {
    ThumbPlace place;
    int finger;
} ThumbAim;

/* Sets the thumb of `pose` from its fingers. If a fingertip that must be touched is out of reach
 * and is in `movable` (a bit for each digit), all those fingers bend until it is in reach. */
void thumb_solve(const Limb *limb, ThumbAim aim, unsigned movable, FingerPose *pose);

/* Turns the whole thumb about its base, by a rotation vector in the hand's frame. */
void thumb_turn(const Limb *limb, Vector turn, DigitPose *pose);

/* Applies `thumbTarget` and the keys that go with it. The target must be valid for fingers_skin. */
void thumb_touch(const Limb *limb, const Fingers *fingers, FingerPose *pose);
