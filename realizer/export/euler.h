/* Rotations as three angles. */
#pragma once

#include "base/math/geometry.h"

/* Three different letters of "XYZ", the outermost turn first. */
typedef const char *AxisOrder;

typedef struct {
    double radians[3]; /* in that order */
} Euler;

/* Of all the angles that make up the rotation, those nearest to `near`. So a run of them never
 * jumps by a turn or half of one, and may go past 180 degrees. */
Euler euler_of(Rotation rotation, AxisOrder order, Euler near);

/* The largest difference in one angle. */
double euler_distance(Euler a, Euler b);
