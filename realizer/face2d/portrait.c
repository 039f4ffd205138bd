#include "realizer/face2d/portrait.h"

#include "base/math/random.h"
#include "base/vocabulary.h"
#include "realizer/face2d/effect.h"

#include <string.h>

/* ---- Conditions ---- */

static bool suits_temper(const Condition *condition, const Temper *temper, float mood) {
    const char *animation = temper_animation(temper);
    return interval_holds(condition->inputs[INPUT_MOOD], mood) &&
           (!condition->emotions || (condition->emotions >> temper->emotion & 1)) &&
           (!condition->animation ||
            (animation && token_is(token_of(animation), condition->animation)));
}

/* The inputs that pass too quickly to make a state. They only switch a rule on and off. */
static bool suits_moment(const Condition *condition, const float *inputs) {
    for (FaceInput input = INPUT_MOOD + 1; input < INPUT_COUNT; input++) {
        if (!interval_holds(condition->inputs[input], inputs[input])) {
            return false;
        }
    }
    return true;
}

static bool is_present(const Rule *rule, const Temper *temper, float mood) {
    bool present = rule->when.count == 0;
    ARRAY_FOREACH(condition, rule->when) {
        present |= suits_temper(condition, temper, mood);
    }
    return present;
}

static bool waits_for_animation(const Rule *rule) {
    bool waits = rule->when.count > 0;
    ARRAY_FOREACH(condition, rule->when) {
        waits &= condition->animation != NULL;
    }
    return waits;
}

/* A rule that is fading out no longer suits the temper, and still applies. */
static bool applies(const Rule *rule, const Presence *presence, const Temper *temper,
                    const float *inputs) {
    bool applying = rule->when.count == 0;
    ARRAY_FOREACH(condition, rule->when) {
        applying |= suits_moment(condition, inputs) &&
                    (!presence->is_present || suits_temper(condition, temper, inputs[INPUT_MOOD]));
    }
    return applying;
}

/* The moods round `mood` that every condition judges alike. */
static Interval moods_alike(const BmlFace *face, float mood) {
    Interval alike = {-INFINITY, INFINITY};
    ARRAY_FOREACH(rule, face->rules) {
        ARRAY_FOREACH(condition, rule->when) {
            Interval side = condition->inputs[INPUT_MOOD];
            if (mood < side.low) {
                side = (Interval){-INFINITY, nextafterf(side.low, -INFINITY)};
            } else if (mood > side.high) {
                side = (Interval){nextafterf(side.high, INFINITY), INFINITY};
            }
            alike = (Interval){fmaxf(alike.low, side.low), fminf(alike.high, side.high)};
        }
    }
    return alike;
}

/* ---- States ---- */

static float share_at(const Rule *rule, const Presence *presence, BmlTime time) {
    float done = span_smooth_step((Span){presence->changed, rule->fade}, time);
    return done == 1 ? (float)presence->is_present
                     : mix(presence->share_then, presence->is_present, done);
}

Portrait portrait_create(const BmlFace *face, BmlOptions options, const Temper *temper,
                         BmlTime now) {
    Portrait portrait = {face, options, memory_allocate_array(face->rules.count, sizeof(Presence)),
                         BML_NEVER};
    portrait_update(&portrait, temper, now);
    for (size_t i = 0; i < face->rules.count; i++) {
        portrait.presences[i].share_then = portrait.presences[i].is_present;
    }
    return portrait;
}

void portrait_clear(Portrait *portrait) {
    free(portrait->presences);
}

/* A rule that comes back before it has faded out goes on from where it is, or it would jump. */
void portrait_update(Portrait *portrait, const Temper *temper, BmlTime now) {
    const BmlFace *face = portrait->face;
    float mood = temper_mood(temper, now);
    Presence *presence = portrait->presences;
    ARRAY_FOREACH(rule, face->rules) {
        bool present = is_present(rule, temper, mood);
        if (present != presence->is_present) {
            float share = share_at(rule, presence, now);
            *presence = (Presence){share > 0 ? presence->began : now, now, share, present};
        }
        if (present && temper->animated.start == now && waits_for_animation(rule)) {
            presence->began = now;
        }
        presence++;
    }
    Interval alike = moods_alike(face, mood);
    bool has_bounds = isfinite(alike.low) || isfinite(alike.high);
    portrait->next_change = has_bounds ? temper_mood_leaves(temper, alike, now) : BML_NEVER;
}

/* ---- Sampling ---- */

typedef float Properties[PROPERTY_COUNT];

static void apply(const Effect *effect, float share, bool is_present, const float *under,
                  Properties properties) {
    if (is_present && (effect->given >> PROPERTY_FRAME & 1)) {
        properties[PROPERTY_FRAME] = effect->values[PROPERTY_FRAME];
    }
    for (Property property = PROPERTY_X; property < PROPERTY_COUNT; property++) {
        if (effect->given >> property & 1) {
            properties[property] =
                mix(properties[property], effect_over(effect, property, under[property]), share);
        }
    }
}

static void play_rule(const Portrait *portrait, size_t index, const Temper *temper,
                      const float *inputs, BmlTime time, Properties *layers) {
    const BmlFace *face = portrait->face;
    const Rule *rule = &face->rules.items[index];
    const Presence *presence = &portrait->presences[index];
    float share = share_at(rule, presence, time);
    if ((share == 0 && !presence->is_present) || (rule->is_idle && portrait->options.no_idle) ||
        !applies(rule, presence, temper, inputs)) {
        return;
    }
    uint64_t seed = hash_mix(hash_mix(portrait->options.seed) ^ index);
    Playing playing = {inputs, seed ^ (uint64_t)presence->began, time - presence->began};
    Effect effect = effect_of(rule, playing);
    for (size_t i = 0; i < face->layers.count; i++) {
        if (rule->layers >> i & 1) {
            const float *under = rule->is_override ? face->layers.items[i].rest : layers[i];
            apply(&effect, share, presence->is_present, under, layers[i]);
        }
    }
}

static BmlLayer layer_of(const BmlFace *face, const Layer *layer, const Properties properties) {
    int frame = (int)properties[PROPERTY_FRAME];
    bool is_named = layer->frames.count > 0;
    return (BmlLayer){
        .frame = is_named ? 0 : frame,
        .frame_name = is_named ? face->frame_names.items[frame] : NULL,
        .x = properties[PROPERTY_X],
        .y = properties[PROPERTY_Y],
        .rotation = properties[PROPERTY_ROTATION],
        .scale = properties[PROPERTY_SCALE],
        .scale_x = properties[PROPERTY_SCALE_X],
        .scale_y = properties[PROPERTY_SCALE_Y],
        .opacity = clamp(properties[PROPERTY_OPACITY], 0, 1),
    };
}

void portrait_sample(const Portrait *portrait, const Temper *temper,
                     const float inputs[INPUT_COUNT], BmlTime time, BmlLayer *layers) {
    const BmlFace *face = portrait->face;
    Properties properties[BML_MAX_LAYERS];
    for (size_t i = 0; i < face->layers.count; i++) {
        memcpy(properties[i], face->layers.items[i].rest, sizeof(Properties));
    }
    for (size_t i = 0; i < face->rules.count; i++) {
        play_rule(portrait, i, temper, inputs, time, properties);
    }
    for (size_t i = 0; i < face->layers.count; i++) {
        layers[i] = layer_of(face, &face->layers.items[i], properties[i]);
    }
}
