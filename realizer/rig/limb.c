#include "realizer/rig/limb.h"

/* A thumb at rest is rolled: its nail faces away from the index finger more than it faces up. */
static const float thumb_roll = DEGREES(60);

static const Vector *digit_joints(const LimbPoints *points, int finger) {
    return &points->joints[ARM_DIGITS + finger * FINGER_JOINT_COUNT];
}

static Rotation frame_between(Vector from, Vector to, Vector back) {
    return frame_of(unit(subtract(to, from)), back);
}

static Digit measure_digit(const LimbPoints *points, Rotation hand_frame, int finger) {
    const Vector *joints = digit_joints(points, finger);
    Rotation frame = frame_between(joints[0], joints[1], rotate(hand_frame, Y_AXIS));
    if (finger == THUMB) {
        frame = compose(frame, about(X_AXIS, thumb_roll));
    }
    Digit digit = {
        .base = rotate(inverse(hand_frame), subtract(joints[0], points->joints[ARM_HAND])),
        .frame = compose(inverse(hand_frame), frame),
    };
    for (int bone = 0; bone < FINGER_JOINT_COUNT; bone++) {
        Vector end = bone + 1 < FINGER_JOINT_COUNT ? joints[bone + 1] : points->fingertips[finger];
        digit.bones[bone] = rotate(inverse(frame), subtract(end, joints[bone]));
    }
    return digit;
}

Limb limb_measure(const LimbPoints *points) {
    const Vector *joints = points->joints;
    Vector knuckle = *digit_joints(points, MIDDLE_FINGER);
    Vector thumbward =
        subtract(*digit_joints(points, INDEX_FINGER), *digit_joints(points, LITTLE_FINGER));
    Vector back = unit(cross(thumbward, subtract(knuckle, joints[ARM_HAND])));
    Limb limb = {
        .clavicle = joints[ARM_SHOULDER],
        .shoulder = joints[ARM_UPPER],
        .upper_length = magnitude(subtract(joints[ARM_LOWER], joints[ARM_UPPER])),
        .lower_length = magnitude(subtract(joints[ARM_HAND], joints[ARM_LOWER])),
        .upper_frame = frame_between(joints[ARM_UPPER], joints[ARM_LOWER], Y_AXIS),
        .lower_frame = frame_between(joints[ARM_LOWER], joints[ARM_HAND], Y_AXIS),
        .hand_frame = frame_between(joints[ARM_HAND], knuckle, back),
    };
    limb.length = limb.upper_length + limb.lower_length;
    for (int finger = 0; finger < FINGER_COUNT; finger++) {
        limb.digits[finger] = measure_digit(points, limb.hand_frame, finger);
    }
    return limb;
}
