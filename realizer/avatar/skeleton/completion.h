/* All 55 joints and the ten fingertips, for a model that may have only a few of them. */
#pragma once

#include "realizer/avatar/skeleton/skeleton.h"
#include "realizer/rig/rig.h"

/* Fills in the anatomy's joints, fingertips and finger radius from a skeleton in the rig's space.
 * What the model lacks goes where it would be in an ordinary body of that `size`. */
void skeleton_complete(const Skeleton *skeleton, float size, Anatomy *anatomy);
