#include "realizer/face2d/state_inputs.h"

#include "realizer/face/emotions.h"

/* The emotion is a component of the channel, so that it shifts and returns to rest as the valence
 * does. Only its target is read, never a blend. */
enum { COMPONENT_VALENCE, COMPONENT_EMOTION, COMPONENT_COUNT };

static const MoveTiming pace = {.min_duration = MILLISECONDS(100),
                                .interrupt_duration = MILLISECONDS(300)};

static Emotion coming_emotion(const StateInputs *state) {
    Emotion emotion = (Emotion)track_target(&state->channel.track, COMPONENT_EMOTION);
    return emotion ? emotion : EMOTION_NEUTRAL;
}

void state_inputs_init(StateInputs *state) {
    *state = (StateInputs){.emotion = EMOTION_NEUTRAL, .animated = UNSCHEDULED};
    channel_init(&state->channel, COMPONENT_COUNT, &pace);
}

bool state_inputs_start(StateInputs *state, const Behaviour *behaviour, const Schedule *schedule) {
    const Face *face = &behaviour->face;
    if (behaviour->kind == KIND_ANIMATION) {
        BmlTime start = schedule->sync[SYNC_START];
        state->animation = behaviour->animation;
        state->animated = (Span){start, schedule->sync[SYNC_END] - start};
        state->animation_block = schedule->block;
        return true;
    }
    if (behaviour->kind != KIND_FACE || !(face->emotion || face->valaro.given)) {
        return false;
    }
    const float components[COMPONENT_COUNT] = {emotion_valence(face), (float)emotion_nearest(face)};
    channel_start(&state->channel, components, schedule);
    state->emotion = coming_emotion(state);
    return true;
}

void state_inputs_interrupt(StateInputs *state, Interruption interruption) {
    channel_interrupt(&state->channel, interruption);
    if (state->animation_block == interruption.block) {
        state->animated = UNSCHEDULED;
    }
}

static BmlTime emotion_changes(const StateInputs *state) {
    return state->emotion == coming_emotion(state) ? BML_NEVER
                                                   : span_end(state->channel.track.span);
}

void state_inputs_update(StateInputs *state, BmlTime now) {
    channel_update(&state->channel, now);
    if (emotion_changes(state) <= now) {
        state->emotion = coming_emotion(state);
    }
    if (span_end(state->animated) <= now) {
        state->animated = UNSCHEDULED;
    }
}

BmlTime state_inputs_next_event(const StateInputs *state) {
    return earlier(earlier(channel_next_event(&state->channel), emotion_changes(state)),
                   span_end(state->animated));
}

/* Rounded to four decimals, so that a mood which should equal a rule's bound, or lie midway between
 * two entries of a table, does so exactly. */
float state_inputs_mood(const StateInputs *state, BmlTime time) {
    const double steps = 1e4;
    float components[COMPONENT_COUNT];
    track_sample(&state->channel.track, time, COMPONENT_COUNT, components);
    return clamp((float)(round((50 + 50.0 * components[COMPONENT_VALENCE]) * steps) / steps), 0,
                 100);
}

/* A transition reverses at most twice, so a few probes bracket the exit, and bisection finds it. */
BmlTime state_inputs_mood_leaves(const StateInputs *state, Interval bounds, BmlTime now) {
    const int probes = 32;
    BmlTime remaining = span_end(state->channel.track.span) - now;
    BmlTime inside = now;
    for (int i = 1; i <= probes && remaining > 0; i++) {
        BmlTime outside = now + remaining * i / probes;
        if (interval_holds(bounds, state_inputs_mood(state, outside))) {
            inside = outside;
            continue;
        }
        while (outside - inside > 1) {
            BmlTime middle = inside + (outside - inside) / 2;
            bool is_inside = interval_holds(bounds, state_inputs_mood(state, middle));
            inside = is_inside ? middle : inside;
            outside = is_inside ? outside : middle;
        }
        return outside;
    }
    return BML_NEVER;
}

const char *state_inputs_animation(const StateInputs *state) {
    return state->animated.start == BML_NEVER ? NULL : state->animation.name;
}

float state_inputs_animation_frame(const StateInputs *state, BmlTime time) {
    return span_fraction(state->animated, time) * state->animation.frames;
}
