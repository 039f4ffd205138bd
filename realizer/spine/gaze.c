#include "realizer/spine/gaze.h"

/* The components of each part's channel, except the trunk's, which holds a TrunkYaw. */
enum { COMPONENT_LEFT, COMPONENT_UP, COMPONENT_VERGENCE, COMPONENT_COUNT };

/* The angles of direction words such as LEFT and UP. */
static const float word_sideways = DEGREES(17), word_vertical = DEGREES(11);
static const float max_sideways = DEGREES(100), max_vertical = DEGREES(70);

/* A point further round than `behind` turns the whole body, whatever the gaze's influence. The head
 * then turns a little further than it does otherwise, and the eyes further still. */
static const float behind = DEGREES(95);
static const float furthest_turns[AIM_COUNT] = {[AIM_EYES] = DEGREES(160),
                                                [AIM_HEAD] = DEGREES(122),
                                                [AIM_NECK] = DEGREES(80),
                                                [AIM_TRUNK] = DEGREES(160)};

#define PER_DEGREE(microseconds) ((BmlTime)((microseconds)*180 / M_PI))

/* A saccade's duration depends only on its size, whatever time the message allows. The head is
 * always slower, so the eyes get there first. */
static const MoveTiming saccade = {MILLISECONDS(60), PER_DEGREE(2500), .always_shortest = true};
static const MoveTiming head_turn = {MILLISECONDS(100), PER_DEGREE(5000),
                                     .interrupt_duration = MILLISECONDS(450)};

/* The least time that each part takes to catch up with a target that has moved. */
static const BmlTime catch_up_times[AIM_COUNT] = {0, MILLISECONDS(300), MILLISECONDS(300),
                                                  MILLISECONDS(500)};

/* The chest's share of a gaze's yaw, and the hips' share of the chest's. */
static const TrunkYaw yaw_shares[INFLUENCE_COUNT] = {[INFLUENCE_SHOULDER] = {0.3F, 0},
                                                     [INFLUENCE_WAIST] = {0.6F, 0},
                                                     [INFLUENCE_WHOLE] = {0.9F, 0.4F}};
static const float easy_yaw = DEGREES(25), max_yaw = DEGREES(42);
static const MoveTiming trunk_turn = {MILLISECONDS(250), PER_DEGREE(10000),
                                      .interrupt_duration = MILLISECONDS(600)};

void gaze_init(GazeController *controller) {
    const MoveTiming *timings[AIM_COUNT] = {&saccade, &head_turn, &head_turn, &trunk_turn};
    for (AimedPart part = 0; part < AIM_COUNT; part++) {
        channel_init(&controller->parts[part], COMPONENT_COUNT, timings[part]);
    }
}

static LookAngles offset_of(const Gaze *gaze) {
    Direction direction = word_directions[gaze->offset_direction];
    float offset =
        DEGREES(gaze->offset_degrees) / hypotf((float)direction.left, (float)direction.up);
    return (LookAngles){.left = (float)direction.left * offset, .up = (float)direction.up * offset};
}

static bool is_behind(const TargetAngles *angles) {
    return fabsf(angles->with_eyes.left) > behind;
}

bool gaze_falls_short(const TargetAngles *angles) {
    return fabsf(angles->with_head.left) > furthest_turns[AIM_EYES];
}

static void find_components(AimedPart part, const TargetAngles *angles, GazeTracking tracked,
                            float components[COMPONENT_COUNT]) {
    LookAngles aim = tracked.influence >= INFLUENCE_HEAD ? angles->with_head : angles->with_eyes;
    float furthest = is_behind(angles) ? furthest_turns[part] : max_sideways;
    float left = clamp(aim.left + tracked.offset.left, -furthest, furthest);
    components[COMPONENT_VERGENCE] = part == AIM_EYES ? angles->vergence : 0;
    components[COMPONENT_LEFT] = left;
    components[COMPONENT_UP] = clamp(aim.up + tracked.offset.up, -max_vertical, max_vertical);
    if (part == AIM_TRUNK) {
        TrunkYaw shares = yaw_shares[tracked.influence];
        components[0] = soft_limit(left * shares.chest, easy_yaw, max_yaw);
        components[1] = components[0] * shares.hips;
    }
}

void gaze_start(GazeController *controller, const Gaze *gaze, const TargetAngles *angles,
                const Schedule *schedule) {
    Influence influence = angles && is_behind(angles) ? INFLUENCE_WHOLE : gaze->influence;
    influence = influence < INFLUENCE_HEAD && gaze->head_only ? INFLUENCE_HEAD : influence;
    const bool driven[AIM_COUNT] = {
        [AIM_EYES] = !gaze->head_only,
        [AIM_HEAD] = influence >= INFLUENCE_HEAD,
        [AIM_NECK] = influence >= INFLUENCE_NECK,
        [AIM_TRUNK] = influence >= INFLUENCE_SHOULDER,
    };
    GazeTracking tracked = {angles ? angles->target : 0, influence, offset_of(gaze)};
    Direction direction = word_directions[gaze->target.direction];
    LookAngles named = {.left = (float)direction.left * word_sideways,
                        .up = (float)direction.up * word_vertical};
    const TargetAngles word = {0, named, named, 0};
    for (AimedPart part = 0; part < AIM_COUNT; part++) {
        struct PartTracking *tracking = &controller->tracking[part];
        if (driven[part]) {
            float target[COMPONENT_COUNT];
            find_components(part, angles ? angles : &word, tracked, target);
            channel_start(&controller->parts[part], target, schedule);
            tracking->held = tracked;
        }
        if (driven[part] && schedule->shift) {
            tracking->former_rest = tracking->rest;
            tracking->rest = tracked;
        }
    }
}

/* The target that the eyes follow has gone behind the body, so every part joins their gaze. */
static void turn_whole_body(GazeController *controller, int target) {
    struct PartTracking *eyes = &controller->tracking[AIM_EYES];
    Ownership ownership = controller->parts[AIM_EYES].ownership;
    bool is_held = channel_next_event(&controller->parts[AIM_EYES]) != BML_NEVER;
    GazeTracking gaze = is_held ? eyes->held : eyes->rest;
    if (gaze.target != target || gaze.influence == INFLUENCE_WHOLE) {
        return;
    }
    gaze.influence = INFLUENCE_WHOLE;
    for (AimedPart part = 0; part < AIM_COUNT; part++) {
        *(is_held ? &controller->tracking[part].held : &controller->tracking[part].rest) = gaze;
        controller->parts[part].ownership = is_held ? ownership : controller->parts[part].ownership;
    }
}

bool gaze_follow(GazeController *controller, const TargetAngles *angles, BmlTime now) {
    assert(angles->target > 0);
    if (is_behind(angles)) {
        turn_whole_body(controller, angles->target);
    }
    bool follows = false;
    for (AimedPart part = 0; part < AIM_COUNT; part++) {
        Channel *channel = &controller->parts[part];
        const struct PartTracking *tracking = &controller->tracking[part];
        if (tracking->rest.target == angles->target) {
            find_components(part, angles, tracking->rest, channel->rest);
        }
        GazeTracking current =
            channel_next_event(channel) != BML_NEVER ? tracking->held : tracking->rest;
        if (current.target == angles->target) {
            float target[COMPONENT_COUNT];
            find_components(part, angles, current, target);
            channel_retarget(channel, target, now, catch_up_times[part]);
            follows = true;
        }
    }
    return follows;
}

bool gaze_is_shifted(const GazeController *controller) {
    bool is_shifted = false;
    for (AimedPart part = AIM_EYES; part <= AIM_HEAD; part++) {
        const float *rest = controller->parts[part].rest;
        is_shifted |= rest[COMPONENT_LEFT] != 0 || rest[COMPONENT_UP] != 0;
    }
    return is_shifted;
}

void gaze_interrupt(GazeController *controller, Interruption interruption) {
    for (AimedPart part = 0; part < AIM_COUNT; part++) {
        if (ownership_loses_shift(&controller->parts[part].ownership, interruption)) {
            controller->tracking[part].rest = controller->tracking[part].former_rest;
        }
        channel_interrupt(&controller->parts[part], interruption);
    }
}

void gaze_update(GazeController *controller, BmlTime now) {
    for (AimedPart part = 0; part < AIM_COUNT; part++) {
        channel_update(&controller->parts[part], now);
    }
}

BmlTime gaze_next_event(const GazeController *controller) {
    BmlTime time = BML_NEVER;
    for (AimedPart part = 0; part < AIM_COUNT; part++) {
        time = earlier(time, channel_next_event(&controller->parts[part]));
    }
    return time;
}

bool gaze_turns_head_at(const GazeController *controller, BmlTime now) {
    bool turns = false;
    for (AimedPart part = AIM_HEAD; part < AIM_COUNT; part++) {
        turns |= channel_next_event(&controller->parts[part]) <= now;
    }
    return turns;
}

BmlTime gaze_settles(const GazeController *controller) {
    return gaze_next_event(controller) == BML_NEVER ? gaze_arrival(controller) : BML_NEVER;
}

BmlTime gaze_arrival(const GazeController *controller) {
    BmlTime time = 0;
    for (AimedPart part = 0; part < AIM_COUNT; part++) {
        time = later(time, span_end(controller->parts[part].track.span));
    }
    return time;
}

TrunkYaw gaze_trunk_yaw(const GazeController *controller, BmlTime time) {
    float components[COMPONENT_COUNT];
    track_sample(&controller->parts[AIM_TRUNK].track, time, COMPONENT_COUNT, components);
    return (TrunkYaw){components[0], components[1]};
}

LookAngles gaze_sample(const GazeController *controller, AimedPart part, BmlTime time) {
    assert(part != AIM_TRUNK);
    float components[COMPONENT_COUNT];
    track_sample(&controller->parts[part].track, time, COMPONENT_COUNT, components);
    return (LookAngles){.left = components[COMPONENT_LEFT], .up = components[COMPONENT_UP]};
}

float gaze_vergence(const GazeController *controller, BmlTime time) {
    float components[COMPONENT_COUNT];
    track_sample(&controller->parts[AIM_EYES].track, time, COMPONENT_COUNT, components);
    return components[COMPONENT_VERGENCE];
}
