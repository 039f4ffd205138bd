/* The default body, an adult of 1.72 m in the T-pose. It fills in whatever an avatar lacks. */
#pragma once

#include "realizer/rig/rig.h"

#define ORDINARY_HEAD_METRES 0.26F /* with its neck */
#define ORDINARY_FINGER_RADIUS_METRES 0.009F

Vector ordinary_joint(int joint);
Vector ordinary_fingertip(Side side, int digit);

/* These fit the default body's volume to the anatomy's joints, scaled by `size`. */
void ordinary_head(Anatomy *anatomy, float size);
void ordinary_trunk(Anatomy *anatomy, float size);
