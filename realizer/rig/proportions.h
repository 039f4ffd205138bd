/* The default body, an adult of 1.72 m in the T-pose. It fills in whatever an avatar lacks. */
#pragma once

#include "realizer/rig/rig.h"

#define DEFAULT_HEAD_METRES 0.26F /* with its neck */
#define DEFAULT_FINGER_RADIUS_METRES 0.009F

Vector default_joint(int joint);
Vector default_fingertip(Side side, int digit);

/* These fit the default body's volume to the anatomy's joints, scaled by `size`. */
void fit_default_head(Anatomy *anatomy, float size);
void fit_default_trunk(Anatomy *anatomy, float size);
