/* Euler angles. */
#pragma once

#include "base/math/geometry.h"

/* Three different letters of "XYZ", the outermost rotation first. */
typedef const char *AxisOrder;

typedef struct {
    double radians[3]; /* in that order */
} Euler;

/* Of all the angles that give the rotation, those nearest to `near`. A sequence of them therefore
 * never jumps by 180 or 360 degrees, and may go past 180. */
Euler euler_of(Rotation rotation, AxisOrder order, Euler near);

/* The largest difference in one angle. */
double euler_distance(Euler a, Euler b);
