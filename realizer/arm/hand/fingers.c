#include "realizer/arm/hand/fingers.h"

/* In finger radii. */
static const float palm_half_thickness = 1.6F, wrist_half_thickness = 2.2F, wrist_half_width = 3;

static void joint_turns(DigitPose pose, Rotation turns[FINGER_JOINT_COUNT]) {
    turns[0] = rotation_from_vector(pose.base);
    turns[1] = about(Z_AXIS, -pose.middle);
    turns[2] = about(Z_AXIS, -pose.tip);
}

PosedDigit digit_place(const Digit *digit, DigitPose pose) {
    Rotation turns[FINGER_JOINT_COUNT];
    joint_turns(pose, turns);
    PosedDigit posed = {.points = {digit->base}};
    Rotation frame = digit->frame;
    for (int bone = 0; bone < FINGER_JOINT_COUNT; bone++) {
        frame = posed.frames[bone] = compose(frame, turns[bone]);
        posed.points[bone + 1] = add(posed.points[bone], rotate(frame, digit->bones[bone]));
    }
    return posed;
}

void fingers_rotations(const Limb *limb, const FingerPose *pose, Rotation *joints) {
    for (int finger = 0; finger < FINGER_COUNT; finger++) {
        Rotation frame = compose(limb->hand_frame, limb->digits[finger].frame);
        Rotation turns[FINGER_JOINT_COUNT];
        joint_turns(pose->digits[finger], turns);
        for (int joint = 0; joint < FINGER_JOINT_COUNT; joint++) {
            *joints++ = in_outer_axes(frame, turns[joint]);
        }
    }
}

static const Vector aspect_normals[ASPECT_COUNT] = {
    [ASPECT_PALMAR] = {{0, -1, 0}},
    [ASPECT_BACK] = {{0, 1, 0}},
    [ASPECT_RADIAL] = {{0, 0, 1}},
    [ASPECT_ULNAR] = {{0, 0, -1}},
};

static Skin on_digit(const Limb *limb, const FingerPose *pose, Contact contact) {
    static const int bone_of[PART_COUNT] = {[PART_MID] = 1, [PART_PAD] = 2, [PART_TIP] = 2};
    int finger = contact.part == PART_THUMB_BALL ? THUMB : contact.finger - 1;
    int bone = bone_of[contact.part];
    PosedDigit digit = digit_place(&limb->digits[finger], pose->digits[finger]);
    if (contact.part == PART_TIP) {
        return (Skin){digit.points[FINGER_JOINT_COUNT], rotate(digit.frames[bone], X_AXIS)};
    }
    /* The thumb's ball faces the way that the palm does, however the thumb is rolled. */
    bool is_ball = contact.part == PART_THUMB_BALL;
    Vector normal =
        rotate(is_ball ? NO_ROTATION : digit.frames[bone], aspect_normals[contact.aspect]);
    float radius = limb->finger_radius * (is_ball ? palm_half_thickness : 1);
    return (Skin){add_scaled(midpoint(digit.points[bone], digit.points[bone + 1]), normal, radius),
                  normal};
}

Skin fingers_skin(const Limb *limb, const FingerPose *pose, Contact contact) {
    Vector normal = aspect_normals[contact.aspect];
    float radius = limb->finger_radius;
    if (contact.part == PART_WRIST) {
        Vector half_size = scale(VECTOR(0, wrist_half_thickness, wrist_half_width), radius);
        return (Skin){glms_vec3_mul(normal, half_size), normal};
    }
    if (contact.part == PART_HAND) {
        Vector across_knuckles =
            subtract(limb->digits[INDEX_FINGER].base, limb->digits[LITTLE_FINGER].base);
        Vector knuckles =
            midpoint(limb->digits[INDEX_FINGER].base, limb->digits[LITTLE_FINGER].base);
        Vector half_size = VECTOR(0, palm_half_thickness * radius, across_knuckles.z / 2 + radius);
        return (Skin){add(scale(knuckles, 0.6F), glms_vec3_mul(normal, half_size)), normal};
    }
    return on_digit(limb, pose, contact);
}
