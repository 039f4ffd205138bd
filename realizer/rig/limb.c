#include "realizer/rig/limb.h"

/* A thumb at rest is rolled: its nail faces away from the index finger more than it faces up. */
static const float thumb_roll = DEGREES(60);

static const Vector *digit_joints(const LimbPoints *points, int finger) {
    return &points->joints[digit_joint(finger, 0)];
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

static SimdDigit digits_side_by_side(Rotation hand_frame, const Digit *const each[SIMD_LANES]) {
    SimdDigit digits = {SIMD_GATHER_VECTORS(each, base),
                        .frame = SIMD_GATHER_ROTATIONS(each, frame)};
    for (int bone = 0; bone < FINGER_JOINT_COUNT; bone++) {
        digits.bones[bone] = SIMD_GATHER_VECTORS(each, bones[bone]);
    }
    digits.arm_frame = simd_compose(simd_rotation(hand_frame), digits.frame);
    digits.hinge = simd_rotate(digits.arm_frame, simd_vector(VECTOR(0, 0, -1)));
    return digits;
}

static void set_flesh(Limb *limb, int part, float thickness, float width) {
    float *flesh = limb->flesh[part];
    flesh[ASPECT_PALMAR] = flesh[ASPECT_BACK] = thickness * limb->finger_radius;
    flesh[ASPECT_RADIAL] = flesh[ASPECT_ULNAR] = width * limb->finger_radius;
}

/* The numbers are halves of a thickness and a width, in finger radii. */
static void guess_flesh(Limb *limb) {
    float knuckles = limb->digits[INDEX_FINGER].base.z - limb->digits[LITTLE_FINGER].base.z;
    for (int bone = 0; bone < FLESH_PALM; bone++) {
        set_flesh(limb, bone, 1, 1);
    }
    set_flesh(limb, FLESH_PALM, 1.6F, knuckles / 2 / limb->finger_radius + 1);
    set_flesh(limb, FLESH_WRIST, 2.2F, 3);
    set_flesh(limb, FLESH_THUMB_BALL, 1.6F, 1.6F);
}

Limb limb_measure(const LimbPoints *points) {
    const Vector *joints = points->joints;
    Vector knuckle = *digit_joints(points, MIDDLE_FINGER);
    Vector thumbward =
        subtract(*digit_joints(points, INDEX_FINGER), *digit_joints(points, LITTLE_FINGER));
    Vector back = unit(cross(thumbward, subtract(knuckle, joints[ARM_HAND])));
    Limb limb = {
        .finger_radius = points->finger_radius,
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
    const Digit *digits = limb.digits;
    limb.fingers = digits_side_by_side(
        limb.hand_frame, (const Digit *[]){&digits[INDEX_FINGER], &digits[MIDDLE_FINGER],
                                           &digits[RING_FINGER], &digits[LITTLE_FINGER]});
    limb.thumb =
        digits_side_by_side(limb.hand_frame, (const Digit *[]){digits, digits, digits, digits});
    guess_flesh(&limb);
    return limb;
}
