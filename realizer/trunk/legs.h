/* The legs, which keep the feet on the ground while the hips move. */
#pragma once

#include "realizer/rig/rig.h"

/* From the hip to the ankle, in metres. */
static inline float legs_length(const BmlRig *rig) {
    const Vector *leg = &rig->anatomy.joints[JOINT_LEFT_LEG];
    return fabsf(leg[LEG_UPPER].y - leg[LEG_FOOT].y);
}

/* Arrays are left, then right. */
typedef struct {
    Transform hips;   /* a turn about their own joint, and a shift */
    Vector steps[2];  /* of the feet, from their places at rest */
    float splays[2];  /* radians that the knees turn out */
    float steadiness; /* 1 on a seat, where no weight is shifted */
} LegTargets;

/* Moves the hips, and sets the legs to match. The spine
 * turns back by as much, so all that is above it is only carried along. */
void legs_carry(const BmlRig *rig, const LegTargets *leg_targets, Rotation joints[JOINT_COUNT]);
