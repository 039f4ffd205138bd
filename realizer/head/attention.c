#include "realizer/head/attention.h"

#include "base/math/geometry.h"

enum { COMPONENT_LEFT, COMPONENT_UP, COMPONENT_COUNT };

static const float target_sideways = DEGREES(17), target_vertical = DEGREES(11);
static const float furthest_sideways = DEGREES(100), furthest_vertical = DEGREES(70);

#define PER_DEGREE(microseconds) ((BmlTime)((microseconds)*180 / M_PI))

/* A saccade takes as long as its size needs, whatever the message allows. The head is always
 * slower, so the eyes get there first. */
static const Pace saccade = {MILLISECONDS(60), PER_DEGREE(2500), .hurries = true};
static const Pace head_turn = {MILLISECONDS(100), PER_DEGREE(5000),
                               .interrupted = MILLISECONDS(450)};

/* The least time that each takes to catch up with a target that has moved. */
static const BmlTime pursuits[AIM_COUNT] = {0, MILLISECONDS(300), MILLISECONDS(300),
                                            MILLISECONDS(500)};

/* The shares of a turn that the trunk takes. */
static const Swivel swivels[INFLUENCE_COUNT] = {[INFLUENCE_SHOULDER] = {0.3F, 0},
                                                [INFLUENCE_WAIST] = {0.6F, 0},
                                                [INFLUENCE_WHOLE] = {0.9F, 0.4F}};
static const float easy_swivel = DEGREES(25), widest_swivel = DEGREES(42);
static const Pace trunk_turn = {MILLISECONDS(250), PER_DEGREE(10000),
                                .interrupted = MILLISECONDS(600)};

void attention_init(Attention *attention) {
    for (AimedPart part = 0; part < AIM_COUNT; part++) {
        static const Pace *const paces[AIM_COUNT] = {&saccade, &head_turn, &head_turn, &trunk_turn};
        channel_init(&attention->parts[part], COMPONENT_COUNT, paces[part]);
    }
}

static LookAngles offset_of(const Gaze *gaze) {
    Direction way = target_directions[gaze->offset_direction];
    float offset = DEGREES(gaze->offset_degrees) / hypotf((float)way.left, (float)way.up);
    return (LookAngles){.left = (float)way.left * offset, .up = (float)way.up * offset};
}

/* The trunk's lanes are those of a Swivel. */
static void find_components(AimedPart part, const Sight *sight, Following following,
                            float components[COMPONENT_COUNT]) {
    LookAngles bearing =
        following.influence >= INFLUENCE_HEAD ? sight->with_head : sight->with_eyes;
    float left = clamp(bearing.left + following.offset.left, -furthest_sideways, furthest_sideways);
    components[COMPONENT_LEFT] = left;
    components[COMPONENT_UP] =
        clamp(bearing.up + following.offset.up, -furthest_vertical, furthest_vertical);
    if (part == AIM_TRUNK) {
        Swivel shares = swivels[following.influence];
        components[0] = soft_limit(left * shares.chest, easy_swivel, widest_swivel);
        components[1] = components[0] * shares.hips;
    }
}

void attention_start(Attention *attention, const Gaze *gaze, const Sight *sight,
                     const Schedule *schedule) {
    const bool driven[AIM_COUNT] = {
        [AIM_EYES] = !gaze->head_only,
        [AIM_HEAD] = gaze->influence >= INFLUENCE_HEAD || gaze->head_only,
        [AIM_NECK] = gaze->influence >= INFLUENCE_NECK,
        [AIM_TRUNK] = gaze->influence >= INFLUENCE_SHOULDER,
    };
    Following following = {sight ? sight->target : 0,
                           gaze->head_only && gaze->influence < INFLUENCE_HEAD ? INFLUENCE_HEAD
                                                                               : gaze->influence,
                           offset_of(gaze)};
    Direction way = target_directions[gaze->target.direction];
    LookAngles named = {.left = (float)way.left * target_sideways,
                        .up = (float)way.up * target_vertical};
    const Sight word = {0, named, named};
    for (AimedPart part = 0; part < AIM_COUNT; part++) {
        struct Followings *followings = &attention->followings[part];
        if (driven[part]) {
            float target[COMPONENT_COUNT];
            find_components(part, sight ? sight : &word, following, target);
            channel_start(&attention->parts[part], target, schedule);
            followings->held = following;
        }
        if (driven[part] && schedule->shift) {
            followings->former_rest = followings->rest;
            followings->rest = following;
        }
    }
}

bool attention_follow(Attention *attention, const Sight *sight, BmlTime now) {
    bool follows = false;
    for (AimedPart part = 0; part < AIM_COUNT; part++) {
        Channel *channel = &attention->parts[part];
        const struct Followings *followings = &attention->followings[part];
        if (followings->rest.target == sight->target) {
            find_components(part, sight, followings->rest, channel->rest);
        }
        Following current =
            channel_next_event(channel) != BML_NEVER ? followings->held : followings->rest;
        if (current.target == sight->target) {
            float target[COMPONENT_COUNT];
            find_components(part, sight, current, target);
            channel_steer(channel, target, now, pursuits[part]);
            follows = true;
        }
    }
    return follows;
}

bool attention_is_shifted(const Attention *attention) {
    const float *rest = attention->parts[AIM_EYES].rest;
    return rest[COMPONENT_LEFT] != 0 || rest[COMPONENT_UP] != 0;
}

void attention_interrupt(Attention *attention, Interruption interruption) {
    for (AimedPart part = 0; part < AIM_COUNT; part++) {
        if (ownership_loses_shift(&attention->parts[part].ownership, interruption)) {
            attention->followings[part].rest = attention->followings[part].former_rest;
        }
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

Swivel attention_swivel(const Attention *attention, BmlTime time) {
    float components[COMPONENT_COUNT];
    track_sample(&attention->parts[AIM_TRUNK].track, time, COMPONENT_COUNT, components);
    return (Swivel){components[0], components[1]};
}

LookAngles attention_sample(const Attention *attention, AimedPart part, BmlTime time) {
    float components[COMPONENT_COUNT];
    track_sample(&attention->parts[part].track, time, COMPONENT_COUNT, components);
    return (LookAngles){.left = components[COMPONENT_LEFT], .up = components[COMPONENT_UP]};
}
