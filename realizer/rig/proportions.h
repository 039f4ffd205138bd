/* An ordinary adult of 1.72 m in the T-pose, for whatever an avatar does not show of itself. */
#pragma once

#include "realizer/rig/rig.h"

#define ORDINARY_HEAD_METRES 0.26F /* with its neck */
#define ORDINARY_FINGER_RADIUS_METRES 0.009F

Vector ordinary_joint(int joint);
Vector ordinary_fingertip(Side side, int digit);

/* These put that adult's volume on the anatomy's joints, `size` times as large. */
void ordinary_head(Anatomy *anatomy, float size);
void ordinary_trunk(Anatomy *anatomy, float size);
