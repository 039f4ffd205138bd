#include "realizer/arm/hand/fingers.h"

#include <assert.h>

typedef struct {
    SimdVector base;
    SimdFloat middle, tip;
} SimdDigitPose;

static SimdDigitPose in_every_lane(DigitPose pose) {
    return (SimdDigitPose){simd_vector(pose.base), simd_splat(pose.middle), simd_splat(pose.tip)};
}

static SimdDigitPose four_fingers(const FingerPose *pose) {
    const DigitPose *each[] = {&pose->digits[INDEX_FINGER], &pose->digits[MIDDLE_FINGER],
                               &pose->digits[RING_FINGER], &pose->digits[LITTLE_FINGER]};
    return (SimdDigitPose){SIMD_GATHER_VECTORS(each, base), SIMD_GATHER(each, middle),
                           SIMD_GATHER(each, tip)};
}

static PosedDigits forward_kinematics(const SimdDigit *digits, SimdDigitPose pose) {
    PosedDigits posed;
    posed.frames[0] = simd_compose(digits->frame, simd_rotation_from_vector(pose.base));
    posed.frames[1] = rotated_about_z(posed.frames[0], half_angle(-pose.middle));
    posed.frames[2] = rotated_about_z(posed.frames[1], half_angle(-pose.tip));
    posed.points[0] = digits->base;
    for (int bone = 0; bone < FINGER_JOINT_COUNT; bone++) {
        posed.points[bone + 1] =
            simd_add(posed.points[bone], simd_rotate(posed.frames[bone], digits->bones[bone]));
    }
    return posed;
}

PosedDigits fingers_place(const Limb *limb, const FingerPose *pose) {
    return forward_kinematics(&limb->fingers, four_fingers(pose));
}

PosedDigits thumb_place(const Limb *limb, DigitPose pose) {
    return forward_kinematics(&limb->thumb, in_every_lane(pose));
}

PosedDigit digit_place(const Limb *limb, int finger, DigitPose pose) {
    assert(finger >= THUMB && finger < FINGER_COUNT);
    PosedDigits all =
        forward_kinematics(finger == THUMB ? &limb->thumb : &limb->fingers, in_every_lane(pose));
    int lane = finger == THUMB ? 0 : finger - INDEX_FINGER;
    PosedDigit posed = {.points = {limb->digits[finger].base}};
    for (int bone = 0; bone < FINGER_JOINT_COUNT; bone++) {
        posed.frames[bone] = lane_rotation(&all.frames[bone], lane);
        posed.points[bone + 1] = lane_vector(&all.points[bone + 1], lane);
    }
    return posed;
}

static SimdRotation about_hinge(SimdVector hinge, SimdFloat angle) {
    HalfAngle half = half_angle(angle);
    return (SimdRotation){hinge.x * half.sine, hinge.y * half.sine, hinge.z * half.sine,
                          half.cosine};
}

static inline void store_digit_rotations(const SimdDigit *digits, SimdDigitPose pose, size_t count,
                                         Rotation *joints) {
    store_rotations(&joints[0], FINGER_JOINT_COUNT, count,
                    simd_rotation_from_vector(simd_rotate(digits->arm_frame, pose.base)));
    store_rotations(&joints[1], FINGER_JOINT_COUNT, count, about_hinge(digits->hinge, pose.middle));
    store_rotations(&joints[2], FINGER_JOINT_COUNT, count, about_hinge(digits->hinge, pose.tip));
}

void fingers_rotations(const Limb *limb, const FingerPose *pose, Rotation *joints) {
    store_digit_rotations(&limb->thumb, in_every_lane(pose->digits[THUMB]), 1, joints);
    store_digit_rotations(&limb->fingers, four_fingers(pose), SIMD_LANES,
                          &joints[FINGER_JOINT_COUNT]);
}

Vector aspect_normal(Aspect aspect) {
    static const Vector normals[ASPECT_COUNT] = {
        [ASPECT_PALMAR] = {{0, -1, 0}},
        [ASPECT_BACK] = {{0, 1, 0}},
        [ASPECT_RADIAL] = {{0, 0, 1}},
        [ASPECT_ULNAR] = {{0, 0, -1}},
    };
    assert(is_nonzero(normals[aspect]));
    return normals[aspect];
}

static const int bone_of[PART_COUNT] = {[PART_MID] = 1, [PART_PAD] = 2, [PART_TIP] = 2};

int fingers_skin_offset_of(Contact contact) {
    static const int whole_parts[PART_COUNT] = {[PART_HAND] = SKIN_OFFSET_PALM,
                                                [PART_WRIST] = SKIN_OFFSET_WRIST,
                                                [PART_THUMB_BALL] = SKIN_OFFSET_THUMB_BALL};
    return whole_parts[contact.part]
               ? whole_parts[contact.part]
               : (contact.finger - 1) * FINGER_JOINT_COUNT + bone_of[contact.part];
}

static Skin within_digit(const Limb *limb, const FingerPose *pose, Contact contact) {
    int finger = contact.part == PART_THUMB_BALL ? THUMB : contact.finger - 1;
    int bone = bone_of[contact.part];
    PosedDigit digit = digit_place(limb, finger, pose->digits[finger]);
    if (contact.part == PART_TIP) {
        return (Skin){digit.points[FINGER_JOINT_COUNT], rotate(digit.frames[bone], X_AXIS)};
    }
    /* The thumb's ball faces the way that the palm does, however the thumb is rolled. */
    Rotation frame = contact.part == PART_THUMB_BALL ? IDENTITY_ROTATION : digit.frames[bone];
    return (Skin){midpoint(digit.points[bone], digit.points[bone + 1]),
                  rotate(frame, aspect_normal(contact.aspect))};
}

Skin fingers_core(const Limb *limb, const FingerPose *pose, Contact contact) {
    const float palm_centre = 0.6F; /* of the way to the knuckles */
    assert(contact.part && contact.part < PART_FOREARM);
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
                                limb->skin_offset[fingers_skin_offset_of(contact)][contact.aspect]);
    }
    return skin;
}
