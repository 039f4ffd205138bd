/* Laying life on a pose that has been solved. Joints are normalized local rotations. */
#pragma once

#include "realizer/life/life.h"
#include "realizer/trunk/legs.h"

/* Adds the breath and the head's movement. */
void stirring_move(const Stirring *stirring, Rotation joints[JOINT_COUNT]);

/* The eyes' `look` within the head, with their own movement, and holding it against the head's. */
Bearing stirring_look(const Stirring *stirring, Bearing look);

void stirring_raise_brows(const Stirring *stirring, float *weights);

void stirring_shift_weight(const BmlRig *rig, Weight weight, Straddle *straddle);
