/* Tilts and turns of the trunk. They add up, and are shared among the spine's three joints. */
#pragma once

#include "bml/language/gesture.h"
#include "realizer/motion/fade.h"
#include "realizer/rig/rig.h"

typedef struct {
    Vector turn;
    Fade fade;
} Sway;

/* A zeroed trunk is upright, and so is a cleared one. */
typedef struct {
    ARRAY(Sway) sways;
} Trunk;

void trunk_clear(Trunk *trunk);
void trunk_start(Trunk *trunk, const Gesture *gesture, const Schedule *schedule);
void trunk_interrupt(Trunk *trunk, Interruption interruption);
BmlTime trunk_settles(const Trunk *trunk);

/* The lean: the rotation vector from the hips to the upper chest. The sways add to `base`. */
Vector trunk_lean(const Trunk *trunk, Vector base, BmlTime time);

/* Sets the local rotations of the spine, the chest and the upper chest. */
void trunk_rotations(const BmlRig *rig, Vector lean, Rotation joints[JOINT_COUNT]);

/* The head and the arms are solved in the upper chest's space. This is where the lean leaves, in
 * that space, the part of the body that is at `height` in the T-pose. */
Transform trunk_transform(const BmlRig *rig, Vector lean, float height);
