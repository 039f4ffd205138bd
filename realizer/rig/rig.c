#include "realizer/rig/rig.h"

static const float armpit_depth = 0.22F; /* arm lengths below the shoulder */

/* ---- Measuring an arm ---- */

/* A thumb at rest is rolled: its nail faces away from the index finger more than it faces up. */
static const float thumb_roll = DEGREES(60);

static Rotation frame_between(Vector from, Vector to, Vector back) {
    return rotation_from_axes(unit(subtract(to, from)), back);
}

/* `arm` is the arm's joints and `tip` the digit's end, in arm space. */
static Digit measure_digit(const Vector *arm, Vector tip, Rotation hand_frame, int finger) {
    const Vector *joints = &arm[digit_joint(finger, 0)];
    Rotation frame = frame_between(joints[0], joints[1], rotate(hand_frame, Y_AXIS));
    if (finger == THUMB) {
        frame = compose(frame, rotation_about(X_AXIS, thumb_roll));
    }
    Digit digit = {
        .base = rotate(inverse(hand_frame), subtract(joints[0], arm[ARM_HAND])),
        .frame = compose(inverse(hand_frame), frame),
    };
    for (int bone = 0; bone < FINGER_JOINT_COUNT; bone++) {
        Vector end = bone + 1 < FINGER_JOINT_COUNT ? joints[bone + 1] : tip;
        digit.bones[bone] = rotate(inverse(frame), subtract(end, joints[bone]));
    }
    return digit;
}

static SimdDigit gather_digits(Rotation hand_frame, const Digit *const each[SIMD_LANES]) {
    SimdDigit digits = {SIMD_GATHER_VECTORS(each, base),
                        .frame = SIMD_GATHER_ROTATIONS(each, frame)};
    for (int bone = 0; bone < FINGER_JOINT_COUNT; bone++) {
        digits.bones[bone] = SIMD_GATHER_VECTORS(each, bones[bone]);
    }
    digits.arm_frame = simd_compose(simd_rotation(hand_frame), digits.frame);
    digits.hinge = simd_rotate(digits.arm_frame, simd_vector(VECTOR(0, 0, -1)));
    return digits;
}

static void set_part_size(Limb *limb, int part, float thickness, float width) {
    float *skin_offset = limb->skin_offset[part];
    skin_offset[ASPECT_PALMAR] = skin_offset[ASPECT_BACK] = thickness * limb->finger_radius;
    skin_offset[ASPECT_RADIAL] = skin_offset[ASPECT_ULNAR] = width * limb->finger_radius;
}

/* The numbers are half a thickness and half a width, in finger radii. */
static void guess_part_sizes(Limb *limb) {
    float knuckles = limb->digits[INDEX_FINGER].base.z - limb->digits[LITTLE_FINGER].base.z;
    for (int bone = 0; bone < SKIN_OFFSET_PALM; bone++) {
        set_part_size(limb, bone, 1, 1);
    }
    set_part_size(limb, SKIN_OFFSET_PALM, 1.6F, knuckles / 2 / limb->finger_radius + 1);
    set_part_size(limb, SKIN_OFFSET_WRIST, 2.2F, 3);
    set_part_size(limb, SKIN_OFFSET_THUMB_BALL, 1.6F, 1.6F);
}

static Limb measure_limb(const BmlRig *rig, Side side) {
    Vector joints[ARM_JOINT_COUNT];
    for (int joint = 0; joint < ARM_JOINT_COUNT; joint++) {
        joints[joint] = in_arm_space(rig->anatomy.joints[first_arm_joint(side) + joint], side);
    }
    Vector knuckle = joints[digit_joint(MIDDLE_FINGER, 0)];
    Vector thumbward =
        subtract(joints[digit_joint(INDEX_FINGER, 0)], joints[digit_joint(LITTLE_FINGER, 0)]);
    Vector back = unit(cross(thumbward, subtract(knuckle, joints[ARM_HAND])));
    Limb limb = {
        .finger_radius = rig->anatomy.finger_radius,
        .clavicle = in_arm_space(rig_pivot(rig, first_arm_joint(side)), side),
        .shoulder = joints[ARM_UPPER],
        .upper_length = magnitude(subtract(joints[ARM_LOWER], joints[ARM_UPPER])),
        .lower_length = magnitude(subtract(joints[ARM_HAND], joints[ARM_LOWER])),
        .upper_frame = frame_between(joints[ARM_UPPER], joints[ARM_LOWER], Y_AXIS),
        .lower_frame = frame_between(joints[ARM_LOWER], joints[ARM_HAND], Y_AXIS),
        .hand_frame = frame_between(joints[ARM_HAND], knuckle, back),
        .rest = in_arm_space(rig_landmark(rig, SITE_NEUTRAL, SITE_SIDE_NONE, side).point, side),
    };
    limb.length = limb.upper_length + limb.lower_length;
    for (int finger = 0; finger < FINGER_COUNT; finger++) {
        Vector tip = in_arm_space(rig->anatomy.fingertips[side_index(side)][finger], side);
        limb.digits[finger] = measure_digit(joints, tip, limb.hand_frame, finger);
    }
    const Digit *digits = limb.digits;
    limb.fingers = gather_digits(limb.hand_frame,
                                 (const Digit *[]){&digits[INDEX_FINGER], &digits[MIDDLE_FINGER],
                                                   &digits[RING_FINGER], &digits[LITTLE_FINGER]});
    limb.thumb = gather_digits(limb.hand_frame, (const Digit *[]){digits, digits, digits, digits});
    guess_part_sizes(&limb);
    return limb;
}

/* ---- The rig ---- */

Vector rig_pivot(const BmlRig *rig, int joint) {
    return rig->anatomy.joints[joint + rig->is_folded[joint]];
}

BmlRig *rig_create(const Anatomy *anatomy, FaceMap face) {
    BmlRig *rig = memory_allocate(sizeof *rig);
    rig->anatomy = *anatomy;
    rig->face = face;
    for (int joint = JOINT_COUNT - 1; joint > JOINT_HIPS; joint--) {
        int parent = joint_table[joint].parent;
        rig->is_folded[parent] |=
            anatomy->is_missing[parent] && (!anatomy->is_missing[joint] || rig->is_folded[joint]);
        rig->has_folded_joints |= rig->is_folded[parent];
    }
    for (Side side = SIDE_LEFT; side <= SIDE_RIGHT; side++) {
        rig->limbs[side_index(side)] = measure_limb(rig, side);
    }
    const Volume *head = &anatomy->head;
    float armpits = rig->limbs[0].shoulder.y - armpit_depth * rig->limbs[0].length;
    collision_field_build(&rig->head_collision_field, head, (head->bottom + head->top) / 2, 0);
    collision_field_build(&rig->trunk_collision_field, &anatomy->trunk, armpits,
                          maximum(armpits - anatomy->trunk.bottom, TINY));
    return rig;
}

void rig_fold_missing_joints(const BmlRig *rig, Rotation joints[JOINT_COUNT]) {
    if (!rig->has_folded_joints) {
        return;
    }
    for (Joint joint = JOINT_HIPS + 1; joint < JOINT_COUNT; joint++) {
        int parent = joint_table[joint].parent;
        if (rig->is_folded[parent]) {
            joints[joint] = compose(joints[parent], joints[joint]);
        }
    }
    for (Joint joint = 0; joint < JOINT_COUNT; joint++) {
        joints[joint] = rig->is_folded[joint] ? IDENTITY_ROTATION : joints[joint];
    }
}

#define BY_HAND(name) [SITE_##name] = {SITE_##name##_LEFT, SITE_##name##_RIGHT}
static const Site by_hand[SITE_COUNT][2] = {
    BY_HAND(EYEBROW), BY_HAND(EYE),   BY_HAND(EAR),
    BY_HAND(EARLOBE), BY_HAND(CHEEK), BY_HAND(SHOULDER),
};

bool site_depends_on_hand(Site site) {
    return by_hand[site][0] != SITE_NONE;
}

Landmark rig_landmark(const BmlRig *rig, Site site, SiteSide site_side, Side side) {
    assert(site < SITE_COUNT && site_side < SITE_SIDE_COUNT);
    if (site_depends_on_hand(site)) {
        site = by_hand[site][side_index(side)];
    }
    if (site == SITE_NEUTRAL && site_side == SITE_SIDE_NONE) {
        site_side = side == SIDE_LEFT ? SITE_SIDE_L : SITE_SIDE_R;
    }
    return rig->anatomy.sites[site][site_side];
}

void bml_rig_destroy(BmlRig *rig) {
    if (rig) {
        face_map_clear(&rig->face);
        free(rig);
    }
}

BmlJoint bml_rig_joint(const BmlRig *rig, int index) {
    Vector position = rig->anatomy.joints[index];
    return (BmlJoint){
        joint_table[index].name, joint_table[index].parent, {position.x, position.y, position.z}};
}

int bml_rig_weight_count(const BmlRig *rig) {
    return (int)rig->face.weights.count;
}

const char *bml_rig_weight_name(const BmlRig *rig, int index) {
    return rig->face.weights.items[index].name;
}
