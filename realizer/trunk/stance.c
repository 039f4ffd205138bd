#include "realizer/trunk/stance.h"

static const MoveTiming pace = {MILLISECONDS(250), MILLISECONDS(450),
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
    channel_init(channel, STANCE_COMPONENTS, &pace);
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
