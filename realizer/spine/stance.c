#include "realizer/spine/stance.h"

static const MoveTiming timing = {MILLISECONDS(250), MILLISECONDS(450),
                                  .interrupt_duration = MILLISECONDS(600)};

static const float forward_pitch = DEGREES(16), backward_pitch = DEGREES(10);
static const float crouching_pitch = DEGREES(35), sitting_down_pitch = DEGREES(24);

/* In thigh lengths. */
static const float seat_drop = 0.92F, seat_back = 0.93F;

/* In leg lengths. */
static const float crouch_drop = 0.42F, crouch_back = 0.15F;
static const float open_step = 0.13F, crossing_overlap = 0.04F, crossing_ahead = 0.16F;

/* How far the knees turn out. */
static const float seated_splay = DEGREES(4), crouching_splay = DEGREES(12),
                   open_splay = DEGREES(16);

void stance_init(Channel *channel) {
    channel_init(channel, STANCE_COMPONENTS, &timing);
}

void stance_start(Channel *channel, const BodyPosture *posture, const Schedule *schedule) {
    Stance stance;
    memcpy(stance.components, channel->rest, sizeof stance);
    if (posture->stance) {
        stance.sitting = (float)(posture->stance == STANCE_SITTING);
        stance.crouching = (float)(posture->stance == STANCE_CROUCHING);
    }
    if (posture->lean) {
        stance.lean = (float)((posture->lean == LEAN_FORWARD) - (posture->lean == LEAN_BACKWARD));
    }
    for (int side = 0; side < 2; side++) {
        if (posture->legs[side]) {
            stance.open[side] = (float)(posture->legs[side] == LIMB_OPEN);
            stance.crossed[side] = (float)(posture->legs[side] == LIMB_CROSSED);
        }
    }
    /* Only one leg can cross in front, and the right one wins. */
    stance.crossed[0] *= 1 - stance.crossed[1];
    channel_start(channel, stance.components, schedule);
}

bool stance_is_rest(const Stance *stance) {
    bool is_rest = true;
    for (int i = 0; i < STANCE_COMPONENTS; i++) {
        is_rest &= stance->components[i] == 0;
    }
    return is_rest;
}

/* Halfway to a seat, the chest goes forward to keep the centre of mass over the feet. */
float stance_pitch(const Stance *stance) {
    float sitting = clamp(stance->sitting, 0, 1);
    return stance->lean * (stance->lean > 0 ? forward_pitch : backward_pitch) +
           stance->crouching * crouching_pitch + 4 * sitting * (1 - sitting) * sitting_down_pitch;
}

/* A crossing foot goes round the front of the other. */
static Vector foot_offset(const Stance *stance, const BmlRig *rig, int side) {
    float length = legs_length(rig);
    float crossed = clamp(stance->crossed[side], 0, 1);
    float across =
        2 * fabsf(rig->anatomy.joints[JOINT_LEFT_LEG + LEG_FOOT].x) + crossing_overlap * length;
    Vector offset = VECTOR(stance->open[side] * open_step * length - square(crossed) * across, 0,
                           crossed * (2 - crossed) * crossing_ahead * length);
    return side == 0 ? offset : mirrored(offset);
}

/* Standing hips follow the feet part of the way, and sink until both legs can reach the ground. */
static Vector hips_between_feet(const BmlRig *rig, const Vector feet[2]) {
    const float follow_share = 0.4F;
    const float sink_factor = 0.65F; /* 0.5 would leave the further leg just straight */
    Vector offset = scale(add(feet[0], feet[1]), follow_share);
    float furthest =
        maximum(magnitude(subtract(feet[0], offset)), magnitude(subtract(feet[1], offset)));
    offset.y = -sink_factor * square(furthest) / maximum(legs_length(rig), TINY);
    return offset;
}

Vector stance_solve(const Stance *stance, const BmlRig *rig, LegTargets *legs) {
    const Vector *leg = &rig->anatomy.joints[JOINT_LEFT_LEG];
    float length = legs_length(rig);
    float thigh = magnitude(subtract(leg[LEG_LOWER], leg[LEG_UPPER]));
    float sitting = clamp(stance->sitting, 0, 1);
    float crouching = maximum(stance->crouching, 0);
    legs->seated = sitting;
    for (int side = 0; side < 2; side++) {
        legs->foot_offsets[side] = foot_offset(stance, rig, side);
        legs->knee_splays[side] = sitting * seated_splay + crouching * crouching_splay +
                                  stance->open[side] * (sitting + crouching) * open_splay;
    }
    /* The drop is squared so that the hips go back before they go down, as if they swung round the
     * knees. A linear drop would make straight knees snap. */
    Vector lowered =
        VECTOR(0, -square(sitting) * seat_drop * thigh - square(crouching) * crouch_drop * length,
               -sitting * seat_back * thigh - crouching * crouch_back * length);
    return add_scaled(lowered, hips_between_feet(rig, legs->foot_offsets),
                      maximum(1 - sitting - crouching, 0));
}

/* ---- Two-bone IK. The left leg is in SIMD lane 0, and the right in lane 1 ---- */

static SimdVector pair_of(Vector left, Vector right) {
    return (SimdVector){{left.x, right.x, left.x, right.x},
                        {left.y, right.y, left.y, right.y},
                        {left.z, right.z, left.z, right.z}};
}

static SimdVector at_rest(const BmlRig *rig, int part) {
    return pair_of(rig->anatomy.joints[JOINT_LEFT_LEG + part],
                   rig->anatomy.joints[JOINT_RIGHT_LEG + part]);
}

static SimdVector direction_of(SimdVector vector) {
    return simd_scale(vector, 1 / simd_maximum(simd_magnitude(vector), simd_splat(TINY)));
}

/* The knee's rotation about X, from the T-pose, that puts the ankle as far from the hip as `reach`
 * is long. A knee that is modelled bent backwards counts as straight. */
static HalfAngle bend_knee(SimdVector thigh, SimdVector shin, SimdVector reach) {
    SimdVector whole = simd_add(thigh, shin);
    SimdFloat along = thigh.y * shin.y + thigh.z * shin.z;
    SimdFloat aside = -simd_positive(thigh.y * shin.z - thigh.z * shin.y);
    SimdFloat most = simd_square(along) + simd_square(aside);
    SimdFloat wanted = along + (simd_dot(reach, reach) - simd_dot(whole, whole)) / 2;
    SimdFloat rest = simd_sqrt(simd_positive(most - simd_square(wanted)));
    SimdFloat cosine = along * wanted - aside * rest;
    SimdFloat sine = aside * wanted + along * rest;
    SimdFloat halfway = cosine + simd_sqrt(simd_square(cosine) + simd_square(sine));
    SimdFloat size = simd_sqrt(simd_square(sine) + simd_square(halfway));
    return (HalfAngle){.sine = simd_where(size > 0, sine / size),
                       .cosine = simd_select(size > 0, halfway / size, simd_splat(1))};
}

void legs_solve(const BmlRig *rig, Pose *pose) {
    const LegTargets *targets = &pose->legs;
    Rotation *joints = pose->joints;
    joints[JOINT_HIPS] = rotation_is_identity(joints[JOINT_HIPS])
                             ? targets->pelvis
                             : compose(joints[JOINT_HIPS], targets->pelvis);
    joints[JOINT_SPINE] = compose(inverse(targets->pelvis), joints[JOINT_SPINE]);

    SimdRotation turn = simd_rotation(joints[JOINT_HIPS]);
    Vector pivot = rig->anatomy.joints[JOINT_HIPS];
    SimdVector top = at_rest(rig, LEG_UPPER);
    SimdVector knee = at_rest(rig, LEG_LOWER);
    SimdVector ankle = at_rest(rig, LEG_FOOT);
    SimdVector thigh = simd_subtract(knee, top);
    SimdVector shin = simd_subtract(ankle, knee);
    SimdVector hip = simd_add(simd_vector(add(pivot, pose->hips_offset)),
                              simd_rotate(turn, simd_subtract(top, simd_vector(pivot))));
    SimdVector reach = simd_subtract(
        simd_add(ankle, pair_of(targets->foot_offsets[0], targets->foot_offsets[1])), hip);
    HalfAngle bend = bend_knee(thigh, shin, reach);
    SimdRotation lower = {.x = bend.sine, .w = bend.cosine};
    SimdVector line = direction_of(reach);
    SimdRotation upper =
        simd_rotation_between(direction_of(simd_add(thigh, simd_rotate(lower, shin))), line);
    if (targets->knee_splays[0] != 0 || targets->knee_splays[1] != 0) {
        SimdFloat splays = {-targets->knee_splays[0], targets->knee_splays[1]};
        upper = simd_compose(simd_rotation_from_vector(simd_scale(line, splays)), upper);
    }
    const size_t stride = JOINT_RIGHT_LEG - JOINT_LEFT_LEG;
    Rotation *legs = &joints[JOINT_LEFT_LEG];
    store_rotations(&legs[LEG_UPPER], stride, 2, simd_relative(turn, upper));
    store_rotations(&legs[LEG_LOWER], stride, 2, lower);
    store_rotations(&legs[LEG_FOOT], stride, 2, simd_inverse(rotated_about_x(upper, bend)));
}
