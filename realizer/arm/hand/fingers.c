#include "realizer/arm/hand/fingers.h"

#include "base/math/curves.h"

typedef struct {
    SimdVector base;
    SimdFloat middle, tip;
} SimdDigitPose;

typedef struct {
    SimdVector points[FINGER_JOINT_COUNT + 1];
    SimdRotation frames[FINGER_JOINT_COUNT];
} PosedDigits;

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

/* ---- The skin ---- */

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

/* ---- Collision spheres ---- */

static const float radius_share = 0.75F; /* of the distance from the bone to the skin */
static const float palm_share = 0.55F;   /* of the way from the wrist to the knuckles */

float wrist_sphere_radius(const Limb *limb) {
    const float *skin_offset = limb->skin_offset[SKIN_OFFSET_WRIST];
    return radius_share * minimum(skin_offset[ASPECT_PALMAR], skin_offset[ASPECT_BACK]);
}

/* One coordinate of the wrist, of a sphere behind each pair of knuckles, and of the spare lane. */
static SimdFloat palm_row(SimdFloat knuckles) {
    return (SimdFloat){0, knuckles[0] + knuckles[1], knuckles[2] + knuckles[3], 0} *
           (palm_share / 2);
}

/* The last sphere of a digit lies within its tip. */
static SimdVector behind_tip(const Limb *limb, const PosedDigits *digits) {
    SimdVector bone = simd_subtract(digits->points[3], digits->points[2]);
    return simd_add_scaled(digits->points[3], bone,
                           -limb->finger_radius /
                               simd_maximum(simd_magnitude(bone), simd_splat(TINY)));
}

static SimdFloat thumb_row(SimdFloat first, SimdFloat second, SimdFloat last) {
    return (SimdFloat){first[0], second[0], last[0], first[0]};
}

void hand_spheres_fit(HandSpheres *hand_spheres, const Limb *limb, const FingerPose *fingers) {
    const float *palm_skin = limb->skin_offset[SKIN_OFFSET_PALM];
    float palm = radius_share * (palm_skin[ASPECT_PALMAR] + palm_skin[ASPECT_BACK]) / 2;
    float radius = radius_share * limb->finger_radius;
    SimdVector knuckles = limb->fingers.base;
    hand_spheres->rows[ROW_PALM] =
        (Spheres){{palm_row(knuckles.x), palm_row(knuckles.y), palm_row(knuckles.z)},
                  {wrist_sphere_radius(limb), palm, palm, 0}};
    hand_spheres->rows[ROW_KNUCKLES] = (Spheres){knuckles, simd_splat((palm + radius) / 2)};

    PosedDigits four = forward_kinematics(&limb->fingers, four_fingers(fingers));
    hand_spheres->rows[ROW_FINGERS] = (Spheres){four.points[1], simd_splat(radius)};
    hand_spheres->rows[ROW_FINGERS + 1] = (Spheres){four.points[2], simd_splat(radius)};
    hand_spheres->rows[ROW_FINGERS + 2] = (Spheres){behind_tip(limb, &four), simd_splat(radius)};

    PosedDigits thumb = forward_kinematics(&limb->thumb, in_every_lane(fingers->digits[THUMB]));
    const SimdVector *joints = &thumb.points[1];
    SimdVector last = behind_tip(limb, &thumb);
    hand_spheres->rows[ROW_THUMB] = (Spheres){{thumb_row(joints[0].x, joints[1].x, last.x),
                                               thumb_row(joints[0].y, joints[1].y, last.y),
                                               thumb_row(joints[0].z, joints[1].z, last.z)},
                                              {radius, radius, radius, 0}};
    hand_spheres->aabb = aabb_of_spheres(hand_spheres->rows, HAND_ROWS);
}

void hand_spheres_transform(const HandSpheres *hand_spheres, const Affine *basis,
                            Spheres placed[HAND_ROWS]) {
    const Affine copy = *basis; /* which `placed` cannot alias, so it stays in registers */
    for (HandRow row = 0; row < HAND_ROWS; row++) {
        placed[row] = (Spheres){transform_points(&copy, hand_spheres->rows[row].centre),
                                hand_spheres->rows[row].radius};
    }
}
