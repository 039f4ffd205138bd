#include "realizer/rig/rig.h"

#include "bml/memory.h"
#include "realizer/face/shapes.h"

static Limb measure_limb(const BmlRig *rig, Side side) {
    const Anatomy *anatomy = &rig->anatomy;
    LimbPoints points = {0};
    for (int joint = 0; joint < ARM_JOINT_COUNT; joint++) {
        points.joints[joint] =
            in_arm_space(anatomy->joints[(int)first_arm_joint(side) + joint], side);
    }
    for (int finger = 0; finger < FINGER_COUNT; finger++) {
        points.fingertips[finger] =
            in_arm_space(anatomy->fingertips[side_index(side)][finger], side);
    }
    Limb limb = limb_measure(&points);
    limb.finger_radius = anatomy->finger_radius;
    limb.rest = in_arm_space(rig_landmark(rig, SITE_NEUTRAL, FLANK_NONE, side).point, side);
    limb.trunk_centre = in_arm_space(anatomy->joints[JOINT_CHEST], side);
    limb.trunk_half_width = anatomy->trunk_half_width;
    limb.trunk_half_depth = anatomy->trunk_half_depth;
    return limb;
}

BmlRig *rig_create(const Anatomy *anatomy) {
    BmlRig *rig = memory_allocate(sizeof *rig);
    rig->anatomy = *anatomy;
    for (Side side = SIDE_LEFT; side <= SIDE_RIGHT; side++) {
        rig->limbs[side_index(side)] = measure_limb(rig, side);
    }
    return rig;
}

Landmark rig_landmark(const BmlRig *rig, Site site, Flank flank, Side side) {
#define BY_HAND(name) [SITE_##name] = { SITE_##name##_LEFT, SITE_##name##_RIGHT }
    static const Site by_hand[SITE_COUNT][2] = {
        BY_HAND(EYEBROW), BY_HAND(EYE),   BY_HAND(EAR),
        BY_HAND(EARLOBE), BY_HAND(CHEEK), BY_HAND(SHOULDER),
    };
    if (by_hand[site][0]) {
        site = by_hand[site][side_index(side)];
    }
    if (site == SITE_NEUTRAL && flank == FLANK_NONE) {
        flank = side == SIDE_LEFT ? FLANK_L : FLANK_R;
    }
    return rig->anatomy.sites[site][flank];
}

void bml_rig_destroy(BmlRig *rig) {
    free(rig);
}

BmlJoint bml_rig_joint(const BmlRig *rig, int index) {
    Vector position = rig->anatomy.joints[index];
    return (BmlJoint){
        joint_table[index].name, joint_table[index].parent, {position.x, position.y, position.z}};
}

int bml_rig_weight_count(const BmlRig *rig) {
    (void)rig;
    return SHAPE_COUNT;
}

const char *bml_rig_weight_name(const BmlRig *rig, int index) {
    (void)rig;
    return shape_names[index];
}
