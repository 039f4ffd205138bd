#include "realizer/arm/hand/fingers.h"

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

Vector aspect_normal(Aspect aspect) {
    static const Vector normals[ASPECT_COUNT] = {
        [ASPECT_PALMAR] = {{0, -1, 0}},
        [ASPECT_BACK] = {{0, 1, 0}},
        [ASPECT_RADIAL] = {{0, 0, 1}},
        [ASPECT_ULNAR] = {{0, 0, -1}},
    };
    return normals[aspect];
}

static const int bone_of[PART_COUNT] = {[PART_MID] = 1, [PART_PAD] = 2, [PART_TIP] = 2};

int fingers_flesh_of(Contact contact) {
    static const int whole_parts[PART_COUNT] = {
        [PART_HAND] = FLESH_PALM, [PART_WRIST] = FLESH_WRIST, [PART_THUMB_BALL] = FLESH_THUMB_BALL};
    return whole_parts[contact.part]
               ? whole_parts[contact.part]
               : (contact.finger - 1) * FINGER_JOINT_COUNT + bone_of[contact.part];
}

static Skin within_digit(const Limb *limb, const FingerPose *pose, Contact contact) {
    int finger = contact.part == PART_THUMB_BALL ? THUMB : contact.finger - 1;
    int bone = bone_of[contact.part];
    PosedDigit digit = digit_place(&limb->digits[finger], pose->digits[finger]);
    if (contact.part == PART_TIP) {
        return (Skin){digit.points[FINGER_JOINT_COUNT], rotate(digit.frames[bone], X_AXIS)};
    }
    /* The thumb's ball faces the way that the palm does, however the thumb is rolled. */
    Rotation frame = contact.part == PART_THUMB_BALL ? NO_ROTATION : digit.frames[bone];
    return (Skin){midpoint(digit.points[bone], digit.points[bone + 1]),
                  rotate(frame, aspect_normal(contact.aspect))};
}

Skin fingers_core(const Limb *limb, const FingerPose *pose, Contact contact) {
    const float palm_centre = 0.6F; /* of the way to the knuckles */
    if (contact.part != PART_WRIST && contact.part != PART_HAND) {
        return within_digit(limb, pose, contact);
    }
    Vector knuckles = midpoint(limb->digits[INDEX_FINGER].base, limb->digits[LITTLE_FINGER].base);
    return (Skin){scale(knuckles, contact.part == PART_HAND ? palm_centre : 0),
                  aspect_normal(contact.aspect)};
}

Skin fingers_skin(const Limb *limb, const FingerPose *pose, Contact contact) {
    Skin skin = fingers_core(limb, pose, contact);
    if (contact.part != PART_TIP) {
        skin.point = add_scaled(skin.point, skin.normal,
                                limb->flesh[fingers_flesh_of(contact)][contact.aspect]);
    }
    return skin;
}
