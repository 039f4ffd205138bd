/* A rig is one body's measurements: shared, and read-only once built. */
#pragma once

#include "realizer/rig/limb.h"

/* A point on the skin, in the T-pose. */
typedef struct {
    Vector point;
    Vector outward; /* unit; the way that `distance` goes */
    bool on_head;
} Landmark;

/* All in the T-pose. Whoever builds a rig fills this in, and the rest is derived. */
typedef struct {
    Vector joints[JOINT_COUNT];
    Vector fingertips[2][FINGER_COUNT];
    float finger_radius;
    float trunk_half_width, trunk_half_depth; /* at the height of the elbows */

    /* Sites that take their side from the hand (EYE, SHOULDER...) are left empty. */
    Landmark sites[SITE_COUNT][FLANK_COUNT];
} Anatomy;

struct BmlRig {
    Anatomy anatomy;
    Limb limbs[2];
};

BmlRig *rig_create(const Anatomy *anatomy);

/* The point that the hand on `side` goes to. */
Landmark rig_landmark(const BmlRig *rig, Site site, Flank flank, Side side);
