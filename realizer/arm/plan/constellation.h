/* Hand constellations: finding the offsets that bring a point on one hand to a point on the other.
 */
#pragma once

#include "realizer/arm/plan/posture.h"

/* One of the two arms, in its own space. */
typedef struct {
    Collider collider;
    const ArmGoal *goal;
    Vector base;     /* where its wrist would be without the constellation */
    Vector offset;   /* from there: a first guess, and then the answer */
    Posture posture; /* part of the answer */
} Party;

/* The offsets suit the hands as they will be when all that they are doing has arrived. If the
 * source cannot get there alone, because of the body or its own reach, the other hand gives way. */
void constellation_solve(const Constellation *constellation, Party *source, Party *destination);
