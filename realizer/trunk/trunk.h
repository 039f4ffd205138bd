/* Bending the trunk. A gesture's `bodyMovement` tilts or turns it; the movements add up, and the
 * sum is shared among the spine, the chest and the upper chest. */
#pragma once

#include "bml/language/gesture.h"
#include "realizer/motion/fade.h"
#include "realizer/rig/rig.h"

enum { TRUNK_JOINTS = JOINT_UPPER_CHEST - JOINT_SPINE + 1 };

typedef struct {
    Vector turn; /* a rotation vector, at full strength */
    Fade fade;
} TrunkMove;

/* A zeroed or cleared trunk is upright. */
typedef struct {
    ARRAY(TrunkMove) moves;
} Trunk;

void trunk_clear(Trunk *trunk);

/* Returns NULL, or a static warning if the movement is ignored because too many are playing. */
const char *trunk_start(Trunk *trunk, const Gesture *gesture, const Schedule *schedule);
void trunk_interrupt(Trunk *trunk, Interruption interruption);

/* When the last movement ends. */
BmlTime trunk_settles(const Trunk *trunk);

/* The lean is the rotation vector from the hips to the upper chest: `base` plus the movements,
 * limited to what a spine can do. */
Vector trunk_lean(const Trunk *trunk, Vector base, BmlTime time);

/* The local rotation of each trunk joint, as the rotation vector `turn` times `share`. */
typedef struct {
    struct JointBend {
        Vector turn;
        float share;
    } joints[TRUNK_JOINTS];
} TrunkBend;

/* Shares a lean among the trunk joints that the rig has. */
TrunkBend trunk_bend(const BmlRig *rig, Vector lean);

/* The head and the arms are solved in the upper chest's space. This takes a point of the trunk
 * whose T-pose height is `height` metres to where the bend leaves it in that space. */
Transform trunk_transform(const BmlRig *rig, const TrunkBend *bend, float height);
