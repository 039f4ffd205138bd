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
    channel_init(channel, FOOTING_COMPONENT_COUNT, &pace);
}

void footing_start(Channel *channel, const BodyPosture *posture, const Schedule *schedule) {
    float components[FOOTING_COMPONENT_COUNT];
    memcpy(components, channel->rest, sizeof components);
    if (posture->stance) {
        components[FOOTING_SITS] = (float)(posture->stance == STANCE_SITTING);
        components[FOOTING_CROUCHES] = (float)(posture->stance == STANCE_CROUCHING);
    }
    if (posture->lean) {
        components[FOOTING_LEANS] =
            (float)((posture->lean == LEAN_FORWARD) - (posture->lean == LEAN_BACKWARD));
    }
    for (int side = 0; side < 2; side++) {
        if (posture->legs[side]) {
            components[FOOTING_LEFT_OPEN + side] = (float)(posture->legs[side] == LIMB_OPEN);
            components[FOOTING_LEFT_CROSSED + side] = (float)(posture->legs[side] == LIMB_CROSSED);
        }
    }
    /* Only one leg can be in front. */
    components[FOOTING_LEFT_CROSSED] *= 1 - components[FOOTING_RIGHT_CROSSED];
    channel_start(channel, components, schedule);
}

Footing footing_at(const Channel *channel, BmlTime time) {
    Footing footing;
    track_sample(&channel->track, time, FOOTING_COMPONENT_COUNT, footing.components);
    return footing;
}

Footing footing_ahead(const Channel *channel) {
    return footing_at(channel, span_end(channel->track.span));
}

bool footing_is_at_ease(const Footing *footing) {
    bool is_at_ease = true;
    for (FootingComponent component = 0; component < FOOTING_COMPONENT_COUNT; component++) {
        is_at_ease &= footing->components[component] == 0;
    }
    return is_at_ease;
}

/* On the way to a seat, the chest goes forward to keep the weight over the feet. */
float footing_bow(const Footing *footing) {
    float sits = clamp(footing->components[FOOTING_SITS], 0, 1);
    float leans = footing->components[FOOTING_LEANS];
    return leans * (leans > 0 ? forward_lean : backward_lean) +
           footing->components[FOOTING_CROUCHES] * crouching_bow +
           4 * sits * (1 - sits) * sitting_down_bow;
}

/* A foot that crosses goes round the front of the other. */
static Vector step_of(const BmlRig *rig, const Footing *footing, int side) {
    float length = legs_length(rig);
    float crossed = clamp(footing->components[FOOTING_LEFT_CROSSED + side], 0, 1);
    float across =
        2 * fabsf(rig->anatomy.joints[JOINT_LEFT_LEG + LEG_FOOT].x) + crossing_overlap * length;
    Vector step = VECTOR(footing->components[FOOTING_LEFT_OPEN + side] * open_step * length -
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

LegTargets footing_leg_targets(const BmlRig *rig, const Footing *footing) {
    const Vector *leg = &rig->anatomy.joints[JOINT_LEFT_LEG];
    float length = legs_length(rig);
    float thigh = magnitude(subtract(leg[LEG_LOWER], leg[LEG_UPPER]));
    float sits = clamp(footing->components[FOOTING_SITS], 0, 1);
    float crouches = maximum(footing->components[FOOTING_CROUCHES], 0);
    /* The hips go back before they go down, as round the knees. Squares keep the knees from
     * snapping. */
    LegTargets leg_targets = {.hips = IDENTITY_TRANSFORM};
    leg_targets.hips.shift =
        VECTOR(0, -square(sits) * seat_drop * thigh - square(crouches) * crouch_drop * length,
               -sits * seat_back * thigh - crouches * crouch_back * length);
    for (int side = 0; side < 2; side++) {
        leg_targets.steps[side] = step_of(rig, footing, side);
        leg_targets.splays[side] =
            sits * seated_splay + crouches * crouching_splay +
            footing->components[FOOTING_LEFT_OPEN + side] * (sits + crouches) * open_splay;
    }
    leg_targets.hips.shift =
        add_scaled(leg_targets.hips.shift, balance_between(rig, leg_targets.steps),
                   maximum(1 - sits - crouches, 0));
    return leg_targets;
}
