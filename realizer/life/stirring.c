#include "realizer/life/stirring.h"

static const float breath_bend = DEGREES(0.6F); /* of each of the chest's two joints */
static const float breath_shrug = DEGREES(0.9F);
static const float neck_share = 0.35F;

/* At a full shift of weight. Lengths are in legs. */
static const float hip_roll = DEGREES(1.6F), shift_aside = 0.024F, shift_ahead = 0.008F;

/* By a rotation vector of a few degrees. */
static Rotation slight(float x, float y, float z) {
    Wide turn = {x / 2, y / 2, z / 2, 1};
    Rotation rotation;
    wide_store(rotation.raw, turn * (1 / sqrtf(wide_sum(turn * turn))));
    return rotation;
}

static Rotation slight_turn(Bearing bearing, float share) {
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

void stirring_move(const Stirring *stirring, Rotation joints[JOINT_COUNT]) {
    if (stirring->breath > 0) {
        breathe(stirring->breath, joints);
    }
    joints[JOINT_NECK] = compose(joints[JOINT_NECK], slight_turn(stirring->head, neck_share));
    joints[JOINT_HEAD] = compose(joints[JOINT_HEAD], slight_turn(stirring->head, 1 - neck_share));
}

Bearing stirring_look(const Stirring *stirring, Bearing look) {
    return (Bearing){look.left + stirring->eyes.left - stirring->head.left,
                     look.up + stirring->eyes.up - stirring->head.up, look.roll};
}

void stirring_raise_brows(const Stirring *stirring, float *weights) {
    const float inner_share = 0.8F;
    shape_raise(weights, SHAPE_browInnerUp, inner_share * stirring->brows_raised);
    shape_raise(weights, SHAPE_browOuterUpLeft, stirring->brows_raised);
    shape_raise(weights, SHAPE_browOuterUpRight, stirring->brows_raised);
    shape_raise(weights, SHAPE_browDownLeft, stirring->brows_knit);
    shape_raise(weights, SHAPE_browDownRight, stirring->brows_knit);
}

/* The hip that takes the weight rises. The hips sink by more than that, so that neither knee is
 * ever quite straight, where the least change of height would snap it. */
void stirring_shift_weight(const BmlRig *rig, Weight weight, Straddle *straddle) {
    const float spare = 0.0008F;
    float length = legs_length(rig);
    float half_width =
        fabsf(rig->anatomy.joints[JOINT_LEFT_LEG].x - rig->anatomy.joints[JOINT_HIPS].x);
    float freedom = 1 - straddle->steadiness;
    Vector shift = VECTOR(weight.left * shift_aside * length,
                          -weight.amount * (hip_roll * half_width + spare * length),
                          weight.ahead * shift_ahead * length);
    straddle->hips =
        (Carriage){compose(straddle->hips.turn, slight(0, 0, freedom * weight.left * hip_roll)),
                   add_scaled(straddle->hips.shift, shift, freedom)};
}
