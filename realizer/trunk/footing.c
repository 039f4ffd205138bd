#include "realizer/trunk/footing.h"

/* A whole body is slow to move. */
static const Pace pace = {MILLISECONDS(250), MILLISECONDS(450), .interrupted = MILLISECONDS(600)};

static const float forward_lean = DEGREES(16), backward_lean = DEGREES(10);
static const float crouching_bow = DEGREES(35), sitting_down_bow = DEGREES(24);

/* Lengths are in legs, but for a seat's, which are in thighs. */
static const float seat_drop = 0.92F, seat_back = 0.93F;
static const float crouch_drop = 0.42F, crouch_back = 0.15F;
static const float open_step = 0.13F, crossing_overlap = 0.04F, crossing_ahead = 0.16F;

/* How far the knees turn out. */
static const float seated_splay = DEGREES(4), crouching_splay = DEGREES(12),
                   open_splay = DEGREES(16);

void footing_init(Channel *channel) {
    channel_init(channel, FOOTING_LANE_COUNT, &pace);
}

void footing_start(Channel *channel, const BodyPosture *posture, const Schedule *schedule) {
    float lanes[FOOTING_LANE_COUNT];
    memcpy(lanes, channel->rest, sizeof lanes);
    if (posture->stance) {
        lanes[FOOTING_SITS] = (float)(posture->stance == STANCE_SITTING);
        lanes[FOOTING_CROUCHES] = (float)(posture->stance == STANCE_CROUCHING);
    }
    if (posture->lean) {
        lanes[FOOTING_LEANS] =
            (float)((posture->lean == LEAN_FORWARD) - (posture->lean == LEAN_BACKWARD));
    }
    for (int side = 0; side < 2; side++) {
        if (posture->legs[side]) {
            lanes[FOOTING_LEFT_OPEN + side] = (float)(posture->legs[side] == LIMB_OPEN);
            lanes[FOOTING_LEFT_CROSSED + side] = (float)(posture->legs[side] == LIMB_CROSSED);
        }
    }
    /* Only one leg can be in front. */
    lanes[FOOTING_LEFT_CROSSED] *= 1 - lanes[FOOTING_RIGHT_CROSSED];
    channel_start(channel, lanes, schedule);
}

Footing footing_at(const Channel *channel, BmlTime time) {
    Footing footing;
    track_sample(&channel->track, time, FOOTING_LANE_COUNT, footing.lanes);
    return footing;
}

Footing footing_ahead(const Channel *channel) {
    return footing_at(channel, span_end(channel->track.span));
}

bool footing_is_at_ease(const Footing *footing) {
    bool is_at_ease = true;
    for (FootingLane lane = 0; lane < FOOTING_LANE_COUNT; lane++) {
        is_at_ease &= footing->lanes[lane] == 0;
    }
    return is_at_ease;
}

/* On the way to a seat, the chest goes forward to keep the weight over the feet. */
float footing_bow(const Footing *footing) {
    float sits = clamp(footing->lanes[FOOTING_SITS], 0, 1);
    float leans = footing->lanes[FOOTING_LEANS];
    return leans * (leans > 0 ? forward_lean : backward_lean) +
           footing->lanes[FOOTING_CROUCHES] * crouching_bow +
           4 * sits * (1 - sits) * sitting_down_bow;
}

/* A foot that crosses goes round the front of the other. */
static Vector step_of(const BmlRig *rig, const Footing *footing, int side) {
    float length = legs_length(rig);
    float crossed = clamp(footing->lanes[FOOTING_LEFT_CROSSED + side], 0, 1);
    float across =
        2 * fabsf(rig->anatomy.joints[JOINT_LEFT_LEG + LEG_FOOT].x) + crossing_overlap * length;
    Vector step = VECTOR(footing->lanes[FOOTING_LEFT_OPEN + side] * open_step * length -
                             square(crossed) * across,
                         0, crossed * (2 - crossed) * crossing_ahead * length);
    return side == 0 ? step : mirrored(step);
}

/* One who stands goes part of the way with the feet, and sinks until both reach. */
static Vector balance_between(const BmlRig *rig, const Vector steps[2]) {
    const float following = 0.4F;
    const float slack = 0.65F;
    Vector shift = scale(add(steps[0], steps[1]), following);
    float furthest =
        maximum(magnitude(subtract(steps[0], shift)), magnitude(subtract(steps[1], shift)));
    shift.y = -slack * square(furthest) / maximum(legs_length(rig), TINY);
    return shift;
}

Straddle footing_straddle(const BmlRig *rig, const Footing *footing) {
    const Vector *leg = &rig->anatomy.joints[JOINT_LEFT_LEG];
    float length = legs_length(rig);
    float thigh = magnitude(subtract(leg[LEG_LOWER], leg[LEG_UPPER]));
    float sits = clamp(footing->lanes[FOOTING_SITS], 0, 1);
    float crouches = maximum(footing->lanes[FOOTING_CROUCHES], 0);
    /* The hips go back before they go down, as round the knees. Squares keep the knees from
     * snapping. */
    Straddle straddle = {.hips = NO_CARRIAGE};
    straddle.hips.shift =
        VECTOR(0, -square(sits) * seat_drop * thigh - square(crouches) * crouch_drop * length,
               -sits * seat_back * thigh - crouches * crouch_back * length);
    for (int side = 0; side < 2; side++) {
        straddle.steps[side] = step_of(rig, footing, side);
        straddle.splays[side] =
            sits * seated_splay + crouches * crouching_splay +
            footing->lanes[FOOTING_LEFT_OPEN + side] * (sits + crouches) * open_splay;
    }
    straddle.hips.shift = add_scaled(straddle.hips.shift, balance_between(rig, straddle.steps),
                                     maximum(1 - sits - crouches, 0));
    return straddle;
}
