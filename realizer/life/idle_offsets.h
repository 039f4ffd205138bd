/* Laying life on a pose that has been solved. Joints are normalized local rotations. */
#pragma once

#include "realizer/life/life.h"
#include "realizer/trunk/legs.h"

/* Adds the breath and the head's movement. */
void idle_offsets_move(const IdleOffsets *idle_offsets, Rotation joints[JOINT_COUNT]);

/* The eyes' `look` within the head, with their own movement, and holding it against the head's. */
LookAngles idle_offsets_look(const IdleOffsets *idle_offsets, LookAngles look);

void idle_offsets_raise_brows(const IdleOffsets *idle_offsets, float *weights);

void idle_offsets_shift_weight(const BmlRig *rig, Weight weight, LegTargets *leg_targets);
