/* A hand as a few balls, for keeping it out of the body and out of the other hand. */
#pragma once

#include "realizer/arm/hand/fingers.h"
#include "realizer/rig/shield.h"

/* The wrist comes first, then the rest of the palm, then the fingers, and the thumb last. */
enum {
    HULL_PALM_BALLS = 7,
    HULL_FINGER_BALLS = 3,
    HULL_BALLS = HULL_PALM_BALLS + FINGER_COUNT * HULL_FINGER_BALLS,
};

typedef struct {
    Ball balls[HULL_BALLS];
} Hull;

/* In the hand's frame. It is a little inside the skin, so that skin can touch skin. */
Hull hull_of(const Limb *limb, const FingerPose *fingers);
Ball hull_wrist(const Limb *limb);

Hull hull_carried(const Hull *hull, Carriage carriage);
