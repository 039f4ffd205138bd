/* Two-bone IK for the legs, which keeps the feet on the ground while the hips move. */
#pragma once

#include "realizer/pose/pose.h"

/* From the hip to the ankle, in metres. */
static inline float legs_length(const BmlRig *rig) {
    const Vector *leg = &rig->anatomy.joints[JOINT_LEFT_LEG];
    return fabsf(leg[LEG_UPPER].y - leg[LEG_FOOT].y);
}

/* Turns the hips by `pose->legs.pelvis`, and the spine back by as much. Then sets the thighs, the
 * shins and the feet so that each foot lies flat at its target, or as near as the leg reaches. */
void legs_solve(const BmlRig *rig, Pose *pose);
