/* The legs, which keep the feet where they stand while the hips move. */
#pragma once

#include "realizer/rig/rig.h"

/* From the hip to the ankle, in metres. */
static inline float legs_length(const BmlRig *rig) {
    const Vector *leg = &rig->anatomy.joints[JOINT_LEFT_LEG];
    return fabsf(leg[LEG_UPPER].y - leg[LEG_FOOT].y);
}

/* Turns the hips about their joint and shifts them by `hips`, and sets the legs to match. The spine
 * turns back by as much, so all that is above it is only carried along. */
void legs_carry(const BmlRig *rig, Carriage hips, Rotation joints[JOINT_COUNT]);
