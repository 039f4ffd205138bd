/* A rig is one body's measurements: shared, and read-only once built. */
#pragma once

#include "realizer/face/face_map.h"
#include "realizer/rig/collision_field.h"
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
    bool lacks[JOINT_COUNT]; /* the joint is only filled in */
    Vector fingertips[2][FINGER_COUNT];
    float finger_radius;
    Volume head, trunk;

    /* Sites that take their side from the hand (EYE, SHOULDER...) are left empty. */
    Landmark sites[SITE_COUNT][FLANK_COUNT];
} Anatomy;

struct BmlRig {
    Anatomy anatomy;
    FaceMap face;
    Limb limbs[2];
    CollisionField head_collision_field, trunk_collision_field;
    bool passes_on[JOINT_COUNT]; /* it is lacking, but some joint under it is not */
    bool any_passes_on;
};

/* Takes over `face`. */
BmlRig *rig_create(const Anatomy *anatomy, FaceMap face);

/* The place that a joint's rotation turns things about. Where the body has no neck or collarbone,
 * the next joint does the turning. */
Vector rig_pivot(const BmlRig *rig, int joint);

/* Hands the rotation of each joint that the body lacks to the joints that hang from it. */
void rig_fold(const BmlRig *rig, Rotation joints[JOINT_COUNT]);

/* Whether it is one of those that take their side from the hand. */
bool site_is_by_hand(Site site);

/* The point that the hand on `side` goes to. */
Landmark rig_landmark(const BmlRig *rig, Site site, Flank flank, Side side);
