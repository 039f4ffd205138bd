#include "realizer/life/idle_offsets.h"

static const float breath_bend = DEGREES(0.6F); /* of each of the chest's two joints */
static const float breath_shrug = DEGREES(0.9F);
static const float neck_share = 0.35F;

/* At a full shift of weight. Lengths are in legs. */
static const float hip_roll = DEGREES(1.6F), shift_aside = 0.024F, shift_ahead = 0.008F;

/* By a rotation vector of a few degrees. */
static Rotation slight(float x, float y, float z) {
    SimdFloat turn = {x / 2, y / 2, z / 2, 1};
    Rotation rotation;
    simd_store(rotation.raw, turn * (1 / sqrtf(simd_sum(turn * turn))));
    return rotation;
}

static Rotation slight_turn(LookAngles bearing, float share) {
    return slight(-bearing.up * share, bearing.left * share, -bearing.roll * share);
}

static void breathe(float breath, Rotation joints[JOINT_COUNT]) {
    Rotation bend = slight(-breath * breath_bend, 0, 0);
    Rotation shrug = slight(0, 0, breath * breath_shrug);
    joints[JOINT_CHEST] = compose(joints[JOINT_CHEST], bend);
    joints[JOINT_UPPER_CHEST] = compose(joints[JOINT_UPPER_CHEST], bend);
    joints[JOINT_NECK] = compose(slight(2 * breath * breath_bend, 0, 0), joints[JOINT_NECK]);
    for (Side side = SIDE_LEFT; side <= SIDE_RIGHT; side++, shrug = inverse(shrug)) {
        Rotation *arm = &joints[first_arm_joint(side)];
        /* The arm goes on hanging as it did. */
        arm[ARM_SHOULDER] = compose(arm[ARM_SHOULDER], shrug);
        arm[ARM_UPPER] = compose(compose(inverse(shrug), inverse(bend)), arm[ARM_UPPER]);
    }
}

void idle_offsets_move(const IdleOffsets *idle_offsets, Rotation joints[JOINT_COUNT]) {
    if (idle_offsets->breath > 0) {
        breathe(idle_offsets->breath, joints);
    }
    joints[JOINT_NECK] = compose(joints[JOINT_NECK], slight_turn(idle_offsets->head, neck_share));
    joints[JOINT_HEAD] =
        compose(joints[JOINT_HEAD], slight_turn(idle_offsets->head, 1 - neck_share));
}

LookAngles idle_offsets_look(const IdleOffsets *idle_offsets, LookAngles look) {
    return (LookAngles){look.left + idle_offsets->eyes.left - idle_offsets->head.left,
                        look.up + idle_offsets->eyes.up - idle_offsets->head.up, look.roll};
}

void idle_offsets_raise_brows(const IdleOffsets *idle_offsets, float *weights) {
    const float inner_share = 0.8F;
    shape_raise(weights, SHAPE_browInnerUp, inner_share * idle_offsets->brows_raised);
    shape_raise(weights, SHAPE_browOuterUpLeft, idle_offsets->brows_raised);
    shape_raise(weights, SHAPE_browOuterUpRight, idle_offsets->brows_raised);
    shape_raise(weights, SHAPE_browDownLeft, idle_offsets->brows_knit);
    shape_raise(weights, SHAPE_browDownRight, idle_offsets->brows_knit);
}

/* The hip that takes the weight rises. The hips sink by more than that, so that neither knee is
 * ever quite straight, where the least change of height would snap it. */
void idle_offsets_shift_weight(const BmlRig *rig, Weight weight, LegTargets *leg_targets) {
    const float spare = 0.0008F;
    float length = legs_length(rig);
    float half_width =
        fabsf(rig->anatomy.joints[JOINT_LEFT_LEG].x - rig->anatomy.joints[JOINT_HIPS].x);
    float freedom = 1 - leg_targets->steadiness;
    Vector shift = VECTOR(weight.left * shift_aside * length,
                          -weight.amount * (hip_roll * half_width + spare * length),
                          weight.ahead * shift_ahead * length);
    leg_targets->hips =
        (Transform){compose(leg_targets->hips.turn, slight(0, 0, freedom * weight.left * hip_roll)),
                    add_scaled(leg_targets->hips.shift, shift, freedom)};
}
