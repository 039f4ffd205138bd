#include "realizer/rig/rig.h"

static const float armpit_depth = 0.22F; /* arm lengths below the shoulder */

Vector rig_pivot(const BmlRig *rig, int joint) {
    return rig->anatomy.joints[joint + rig->passes_on[joint]];
}

static Limb measure_limb(const BmlRig *rig, Side side) {
    const Anatomy *anatomy = &rig->anatomy;
    int first = first_arm_joint(side);
    LimbPoints points = {.finger_radius = anatomy->finger_radius};
    for (int joint = 0; joint < ARM_JOINT_COUNT; joint++) {
        points.joints[joint] = in_arm_space(anatomy->joints[first + joint], side);
    }
    points.joints[ARM_SHOULDER] = in_arm_space(rig_pivot(rig, first), side);
    for (int finger = 0; finger < FINGER_COUNT; finger++) {
        points.fingertips[finger] =
            in_arm_space(anatomy->fingertips[side_index(side)][finger], side);
    }
    Limb limb = limb_measure(&points);
    limb.rest = in_arm_space(rig_landmark(rig, SITE_NEUTRAL, FLANK_NONE, side).point, side);
    return limb;
}

BmlRig *rig_create(const Anatomy *anatomy, FaceMap face) {
    BmlRig *rig = memory_allocate(sizeof *rig);
    rig->anatomy = *anatomy;
    rig->face = face;
    for (int joint = JOINT_COUNT - 1; joint > JOINT_HIPS; joint--) {
        int parent = joint_table[joint].parent;
        rig->passes_on[parent] |=
            anatomy->lacks[parent] && (!anatomy->lacks[joint] || rig->passes_on[joint]);
        rig->any_passes_on |= rig->passes_on[parent];
    }
    for (Side side = SIDE_LEFT; side <= SIDE_RIGHT; side++) {
        rig->limbs[side_index(side)] = measure_limb(rig, side);
    }
    const Limb *limb = &rig->limbs[0];
    collision_field_of_head(&rig->head_collision_field, &anatomy->head);
    collision_field_of_trunk(&rig->trunk_collision_field, &anatomy->trunk,
                             limb->shoulder.y - armpit_depth * limb->length);
    return rig;
}

void rig_fold(const BmlRig *rig, Rotation joints[JOINT_COUNT]) {
    if (!rig->any_passes_on) {
        return;
    }
    for (Joint joint = JOINT_HIPS + 1; joint < JOINT_COUNT; joint++) {
        int parent = joint_table[joint].parent;
        if (rig->passes_on[parent]) {
            joints[joint] = compose(joints[parent], joints[joint]);
        }
    }
    for (Joint joint = 0; joint < JOINT_COUNT; joint++) {
        joints[joint] = rig->passes_on[joint] ? IDENTITY_ROTATION : joints[joint];
    }
}

#define BY_HAND(name) [SITE_##name] = {SITE_##name##_LEFT, SITE_##name##_RIGHT}
static const Site by_hand[SITE_COUNT][2] = {
    BY_HAND(EYEBROW), BY_HAND(EYE),   BY_HAND(EAR),
    BY_HAND(EARLOBE), BY_HAND(CHEEK), BY_HAND(SHOULDER),
};

bool site_is_by_hand(Site site) {
    return by_hand[site][0] != SITE_NONE;
}

Landmark rig_landmark(const BmlRig *rig, Site site, Flank flank, Side side) {
    if (site_is_by_hand(site)) {
        site = by_hand[site][side_index(side)];
    }
    if (site == SITE_NEUTRAL && flank == FLANK_NONE) {
        flank = side == SIDE_LEFT ? FLANK_L : FLANK_R;
    }
    return rig->anatomy.sites[site][flank];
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
