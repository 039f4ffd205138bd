#include "realizer/head/attention.h"

#include "realizer/motion/geometry.h"

enum { LANE_LEFT, LANE_UP, LANE_COUNT };

static const float target_sideways = DEGREES(17), target_vertical = DEGREES(11);
static const float furthest_sideways = DEGREES(100), furthest_vertical = DEGREES(70);

#define PER_DEGREE(microseconds) ((BmlTime)((microseconds)*180 / M_PI))

/* A saccade takes as long as its size needs, whatever the message allows. The head is always
 * slower, so the eyes get there first. */
static const Pace saccade = {MILLISECONDS(60), PER_DEGREE(2500), .hurries = true};
static const Pace head_turn = {MILLISECONDS(100), PER_DEGREE(5000),
                               .interrupted = MILLISECONDS(450)};

static const struct {
    float left, up;
} target_directions[TARGET_COUNT] = {
    [TARGET_UP] = {0, 1},         [TARGET_DOWN] = {0, -1},        [TARGET_LEFT] = {1, 0},
    [TARGET_RIGHT] = {-1, 0},     [TARGET_UP_LEFT] = {1, 1},      [TARGET_UP_RIGHT] = {-1, 1},
    [TARGET_DOWN_LEFT] = {1, -1}, [TARGET_DOWN_RIGHT] = {-1, -1},
};

void attention_init(Attention *attention) {
    for (AimedPart part = 0; part < AIM_COUNT; part++) {
        channel_init(&attention->parts[part], LANE_COUNT, part == AIM_EYES ? &saccade : &head_turn);
    }
}

static void find_target(const Gaze *gaze, float lanes[LANE_COUNT]) {
    float offset_left = target_directions[gaze->offset_direction].left;
    float offset_up = target_directions[gaze->offset_direction].up;
    float offset = DEGREES(gaze->offset_degrees) / hypotf(offset_left, offset_up);
    float left = target_directions[gaze->target].left * target_sideways + offset_left * offset;
    float up = target_directions[gaze->target].up * target_vertical + offset_up * offset;
    lanes[LANE_LEFT] = clamp(left, -furthest_sideways, furthest_sideways);
    lanes[LANE_UP] = clamp(up, -furthest_vertical, furthest_vertical);
}

void attention_start(Attention *attention, const Gaze *gaze, const Schedule *schedule) {
    const bool driven[AIM_COUNT] = {
        [AIM_EYES] = !gaze->head_only,
        [AIM_HEAD] = gaze->influence >= INFLUENCE_HEAD || gaze->head_only,
        [AIM_NECK] = gaze->influence >= INFLUENCE_NECK,
    };
    float target[LANE_COUNT];
    find_target(gaze, target);
    for (AimedPart part = 0; part < AIM_COUNT; part++) {
        if (driven[part]) {
            channel_start(&attention->parts[part], target, schedule);
        }
    }
}

void attention_interrupt(Attention *attention, Interruption interruption) {
    for (AimedPart part = 0; part < AIM_COUNT; part++) {
        channel_interrupt(&attention->parts[part], interruption);
    }
}

void attention_update(Attention *attention, BmlTime now) {
    for (AimedPart part = 0; part < AIM_COUNT; part++) {
        channel_update(&attention->parts[part], now);
    }
}

BmlTime attention_next_event(const Attention *attention) {
    BmlTime time = BML_NEVER;
    for (AimedPart part = 0; part < AIM_COUNT; part++) {
        time = earlier(time, channel_next_event(&attention->parts[part]));
    }
    return time;
}

BmlTime attention_settles(const Attention *attention) {
    BmlTime time = 0;
    for (AimedPart part = 0; part < AIM_COUNT; part++) {
        time = later(time, channel_settles(&attention->parts[part]));
    }
    return time;
}

BmlTime attention_arrival(const Attention *attention) {
    BmlTime time = 0;
    for (AimedPart part = 0; part < AIM_COUNT; part++) {
        time = later(time, span_end(attention->parts[part].track.span));
    }
    return time;
}

Bearing attention_sample(const Attention *attention, AimedPart part, BmlTime time) {
    float lanes[LANE_COUNT];
    track_sample(&attention->parts[part].track, time, LANE_COUNT, lanes);
    return (Bearing){.left = lanes[LANE_LEFT], .up = lanes[LANE_UP]};
}
