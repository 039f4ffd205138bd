/* Solves a hand constellation: the offsets that bring a point on one hand to a point on the other
 * arm. */
#pragma once

#include "realizer/arm/plan/key_pose.h"

/* One of the two arms, in its own space and in metres. */
typedef struct {
    Collider collider;
    const ArmGoal *goal;
    Vector base;      /* where the wrist would be without the constellation */
    Vector offset;    /* from `base`: a first guess, and then the result */
    KeyPose key_pose; /* likewise */
} ConstellationArm;

/* Solves for the hands as they will be once their current moves have arrived. If the body or its
 * own length keeps the source from getting there alone, the other hand moves to meet it. */
void constellation_solve(const Constellation *constellation, ConstellationArm *source,
                         ConstellationArm *destination);

/* For an arm whose wrist is at `base` plus `offset`. */
void constellation_find_key_pose(ConstellationArm *arm);
