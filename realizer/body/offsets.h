/* Small turns that idle and secondary motion add to a solved pose. */
#pragma once

#include "base/math/simd.h"
#include "realizer/pose/pose.h"

/* The rotation by a rotation vector of a few degrees. */
static inline Rotation small_rotation(float x, float y, float z) {
    SimdFloat turn = {x / 2, y / 2, z / 2, 1};
    Rotation rotation;
    simd_store(rotation.raw, turn * (1 / sqrtf(simd_sum(turn * turn))));
    return rotation;
}

/* `breath` is 0 breathed out, and 1 at the top of a quiet breath. */
static inline void pose_breathe(Pose *pose, float breath) {
    const float breath_bend = DEGREES(0.6F); /* of the chest, and again of the upper chest */
    const float breath_shrug = DEGREES(0.9F);
    Rotation *joints = pose->joints;
    Rotation bend = small_rotation(-breath * breath_bend, 0, 0);
    Rotation shrug = small_rotation(0, 0, breath * breath_shrug);
    joints[JOINT_CHEST] = compose(joints[JOINT_CHEST], bend);
    joints[JOINT_UPPER_CHEST] = compose(joints[JOINT_UPPER_CHEST], bend);
    joints[JOINT_NECK] =
        compose(small_rotation(2 * breath * breath_bend, 0, 0), joints[JOINT_NECK]);
    for (Side side = SIDE_LEFT; side <= SIDE_RIGHT; side++, shrug = inverse(shrug)) {
        Rotation *arm = &joints[first_arm_joint(side)];
        /* The upper arm turns back, so that the arm goes on hanging as it did. */
        arm[ARM_SHOULDER] = compose(arm[ARM_SHOULDER], shrug);
        arm[ARM_UPPER] = compose(compose(inverse(shrug), inverse(bend)), arm[ARM_UPPER]);
    }
}

/* Turns the neck and the head, and leaves the eyes to the caller. */
static inline void pose_turn_head(Pose *pose, LookAngles angles) {
    const float shares[] = {0.35F, 1 - 0.35F};
    for (int i = 0; i < 2; i++) {
        Rotation *joint = &pose->joints[JOINT_NECK + i];
        *joint = compose(*joint, small_rotation(-angles.up * shares[i], angles.left * shares[i],
                                                -angles.roll * shares[i]));
    }
}
