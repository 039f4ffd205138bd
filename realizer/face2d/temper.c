#include "realizer/face2d/temper.h"

#include "realizer/face/emotions.h"

/* The emotion rides in a lane, of which only the target is read, so that it shifts and comes back
 * to rest by the same rules as the valence. */
enum { COMPONENT_VALENCE, COMPONENT_EMOTION, COMPONENT_COUNT };

static const Pace pace = {.least = MILLISECONDS(100), .interrupted = MILLISECONDS(300)};

static Emotion coming_emotion(const Temper *temper) {
    Emotion emotion = (Emotion)track_target(&temper->feeling.track, COMPONENT_EMOTION);
    return emotion ? emotion : EMOTION_NEUTRAL;
}

void temper_init(Temper *temper) {
    *temper = (Temper){.emotion = EMOTION_NEUTRAL, .animated = UNSCHEDULED};
    channel_init(&temper->feeling, COMPONENT_COUNT, &pace);
}

bool temper_start(Temper *temper, const Behaviour *behaviour, const Schedule *schedule) {
    const Face *face = &behaviour->face;
    if (behaviour->kind == KIND_ANIMATION) {
        BmlTime start = schedule->sync[SYNC_START];
        temper->animation = behaviour->animation;
        temper->animated = (Span){start, schedule->sync[SYNC_END] - start};
        temper->animation_block = schedule->block;
        return true;
    }
    if (behaviour->kind != KIND_FACE || !(face->emotion || face->valaro.given)) {
        return false;
    }
    const float components[COMPONENT_COUNT] = {emotion_valence(face), (float)emotion_nearest(face)};
    channel_start(&temper->feeling, components, schedule);
    temper->emotion = coming_emotion(temper);
    return true;
}

void temper_interrupt(Temper *temper, Interruption interruption) {
    channel_interrupt(&temper->feeling, interruption);
    if (temper->animation_block == interruption.block) {
        temper->animated = UNSCHEDULED;
    }
}

static BmlTime emotion_changes(const Temper *temper) {
    return temper->emotion == coming_emotion(temper) ? BML_NEVER
                                                     : span_end(temper->feeling.track.span);
}

void temper_update(Temper *temper, BmlTime now) {
    channel_update(&temper->feeling, now);
    if (emotion_changes(temper) <= now) {
        temper->emotion = coming_emotion(temper);
    }
    if (span_end(temper->animated) <= now) {
        temper->animated = UNSCHEDULED;
    }
}

BmlTime temper_next_event(const Temper *temper) {
    return earlier(earlier(channel_next_event(&temper->feeling), emotion_changes(temper)),
                   span_end(temper->animated));
}

/* Rounded, so that a valence which is meant to land on a table's tie or a rule's bound does. */
float temper_mood(const Temper *temper, BmlTime time) {
    const double steps = 1e4;
    float components[COMPONENT_COUNT];
    track_sample(&temper->feeling.track, time, COMPONENT_COUNT, components);
    return clamp((float)(round((50 + 50.0 * components[COMPONENT_VALENCE]) * steps) / steps), 0,
                 100);
}

/* A move turns back at most twice, so a few probes find the stretch, and halving the instant. */
BmlTime temper_mood_leaves(const Temper *temper, Interval bounds, BmlTime now) {
    const int probes = 32;
    BmlTime remaining = span_end(temper->feeling.track.span) - now;
    BmlTime inside = now;
    for (int i = 1; i <= probes && remaining > 0; i++) {
        BmlTime outside = now + remaining * i / probes;
        if (interval_holds(bounds, temper_mood(temper, outside))) {
            inside = outside;
            continue;
        }
        while (outside - inside > 1) {
            BmlTime middle = inside + (outside - inside) / 2;
            bool is_inside = interval_holds(bounds, temper_mood(temper, middle));
            inside = is_inside ? middle : inside;
            outside = is_inside ? outside : middle;
        }
        return outside;
    }
    return BML_NEVER;
}

const char *temper_animation(const Temper *temper) {
    return temper->animated.start == BML_NEVER ? NULL : temper->animation.name;
}

float temper_animation_frame(const Temper *temper, BmlTime time) {
    return span_share(temper->animated, time) * temper->animation.frames;
}
