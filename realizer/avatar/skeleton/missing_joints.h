/* Positions for all 55 joints and the ten fingertips, for a model that may have only a few. */
#pragma once

#include "realizer/avatar/skeleton/skeleton.h"
#include "realizer/rig/rig.h"

/* Fills in the anatomy's joints, fingertips and finger radius from a skeleton in the rig's space.
 * Missing joints go where they would be in an ordinary adult scaled by `size`. */
void skeleton_complete(const Skeleton *skeleton, float size, Anatomy *anatomy);
