#include "realizer/face2d/player.h"

#include "base/vocabulary.h"
#include "realizer/face2d/shuffle_bag.h"
#include "realizer/motion/random_streams.h"

#include <assert.h>
#include <string.h>

/* ---- Conditions ---- */

static bool matches_state(const Condition *condition, const StateInputs *state, float mood) {
    const char *animation = state_inputs_animation(state);
    return interval_holds(condition->inputs[INPUT_MOOD], mood) &&
           (!condition->emotions || (condition->emotions >> state->emotion & 1)) &&
           (!condition->animation ||
            (animation && token_is(token_of(animation), condition->animation)));
}

/* These inputs change between events, so they only switch a rule on and off, with no fade. */
static bool matches_momentary(const Condition *condition, const float *inputs) {
    for (FaceInput input = INPUT_MOOD + 1; input < INPUT_COUNT; input++) {
        if (!interval_holds(condition->inputs[input], inputs[input])) {
            return false;
        }
    }
    return true;
}

static bool should_be_active(const Rule *rule, const StateInputs *state, float mood) {
    bool active = rule->when.count == 0;
    ARRAY_FOREACH(condition, rule->when) {
        active |= matches_state(condition, state, mood);
    }
    return active;
}

static bool waits_for_animation(const Rule *rule) {
    bool waits = rule->when.count > 0;
    ARRAY_FOREACH(condition, rule->when) {
        waits &= condition->animation != NULL;
    }
    return waits;
}

/* A rule that is fading out no longer matches the state, and still applies. */
static bool applies(const Rule *rule, const RuleState *rule_state, const StateInputs *state,
                    const float *inputs) {
    bool applying = rule->when.count == 0;
    ARRAY_FOREACH(condition, rule->when) {
        applying |= matches_momentary(condition, inputs) &&
                    (!rule_state->is_active || matches_state(condition, state, inputs[INPUT_MOOD]));
    }
    return applying;
}

/* The widest interval around `mood` in which no condition changes. */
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

/* ---- Activation ---- */

static float fade_at(const Rule *rule, const RuleState *rule_state, BmlTime time) {
    float done = span_smooth_step((Span){rule_state->changed, rule->fade}, time);
    return done == 1 ? (float)rule_state->is_active
                     : mix(rule_state->fade_then, rule_state->is_active, done);
}

FacePlayer face_player_create(const BmlFace *face, BmlOptions options, const StateInputs *state,
                              BmlTime now) {
    assert(face->errors.issues.count == 0 && face->layers.count <= BML_MAX_LAYERS);
    FacePlayer player = {face, options, memory_allocate_array(face->rules.count, sizeof(RuleState)),
                         BML_NEVER};
    face_player_update(&player, state, now);
    for (size_t i = 0; i < face->rules.count; i++) {
        player.states[i].fade_then = player.states[i].is_active;
    }
    return player;
}

void face_player_clear(FacePlayer *player) {
    free(player->states);
}

/* A rule that becomes active again before it has faded out keeps its timing, or it would jump. */
void face_player_update(FacePlayer *player, const StateInputs *state, BmlTime now) {
    const BmlFace *face = player->face;
    float mood = state_inputs_mood(state, now);
    RuleState *rule_state = player->states;
    ARRAY_FOREACH(rule, face->rules) {
        bool active = should_be_active(rule, state, mood);
        if (active != rule_state->is_active) {
            float share = fade_at(rule, rule_state, now);
            *rule_state = (RuleState){share > 0 ? rule_state->began : now, now, share, active};
        }
        if (active && state->animated.start == now && waits_for_animation(rule)) {
            rule_state->began = now;
        }
        rule_state++;
    }
    Interval alike = moods_alike(face, mood);
    bool has_bounds = isfinite(alike.low) || isfinite(alike.high);
    player->next_change = has_bounds ? state_inputs_mood_leaves(state, alike, now) : BML_NEVER;
}

/* ---- What one rule does at one instant ---- */

/* A frame, offsets and factors. */
typedef struct {
    unsigned given; /* bit n stands for Property n; the other values change nothing */
    float values[PROPERTY_COUNT];
} RuleOutput;

typedef struct {
    const float *inputs; /* INPUT_COUNT of them */
    uint64_t seed;       /* new each time that the rule becomes active */
    BmlTime elapsed;     /* since it did */
} RuleContext;

static const RuleOutput no_change = {.values = {[PROPERTY_SCALE] = 1,
                                                [PROPERTY_SCALE_X] = 1,
                                                [PROPERTY_SCALE_Y] = 1,
                                                [PROPERTY_OPACITY] = 1}};

static float look_up(const Source *table, float input) {
    assert(table->entries.count > 0);
    const TableEntry *low = table->entries.items;
    const TableEntry *last = low + table->entries.count - 1;
    while (low < last && low[1].input <= input) {
        low++;
    }
    if (low == last || input <= low->input) {
        return low->output;
    }
    const TableEntry *high = low + 1;
    if (table->kind == SOURCE_STEPS) {
        return input <= (low->input + high->input) / 2 ? low->output : high->output;
    }
    return mix(low->output, high->output, (input - low->input) / (high->input - low->input));
}

/* Each `occasion` gets a random pick of its own. */
static float value_of(const Source *source, RuleContext context, int64_t occasion) {
    if (source->kind != SOURCE_PICK) {
        return look_up(source, context.inputs[source->input]);
    }
    size_t count = source->entries.count;
    double pick = count > 1 ? random_unit(context.seed, RANDOM_PICK, occasion) * (double)count : 0;
    return source->entries.items[(size_t)pick].output;
}

/* Moves the output `share` of the way to the properties. A frame changes at once. */
static void approach(RuleOutput *output, const PropertySources *properties, float share,
                     RuleContext context, int64_t occasion) {
    for (Property property = 0; property < PROPERTY_COUNT; property++) {
        const Source *source = &properties->sources[property];
        if (source->kind != SOURCE_NONE) {
            float goal = value_of(source, context, occasion * PROPERTY_COUNT + property);
            float *value = &output->values[property];
            *value = property == PROPERTY_FRAME || share == 1 ? goal : mix(*value, goal, share);
            output->given |= 1U << property;
        }
    }
}

static float bezier(float first, float second, float s) {
    return 3 * s * (1 - s) * mix(first, second, s) + s * s * s;
}

/* CSS's named curves are cubic Béziers whose inner points are at heights 0 and 1. */
static float eased(Ease ease, float u) {
    static const float inner_times[][2] = {
        [EASE_IN] = {0.42F, 1}, [EASE_OUT] = {0, 0.58F}, [EASE_IN_OUT] = {0.42F, 0.58F}};
    const int halvings = 20;
    if (ease == EASE_LINEAR || u == 1) {
        return u;
    }
    float s = 0;
    float step = 1;
    for (int i = 0; i < halvings; i++) {
        step /= 2;
        s += bezier(inner_times[ease][0], inner_times[ease][1], s + step) <= u ? step : 0;
    }
    return bezier(0, 1, s);
}

/* Plays one cycle of the loop, up to `time` from the cycle's start. */
static void play_cycle(RuleOutput *output, const Rule *rule, RuleContext context, int64_t cycle,
                       BmlTime time) {
    int64_t occasion = cycle * (int64_t)rule->loop.count;
    BmlTime start = 0;
    ARRAY_FOREACH(keyframe, rule->loop) {
        Span span = {start + keyframe->delay, keyframe->longest};
        if (time < span.start) {
            return;
        }
        approach(output, &keyframe->properties, eased(keyframe->ease, span_fraction(span, time)),
                 context, occasion++);
        start = span_end(span);
    }
}

/* A cycle starts from the values that the cycle before it ended on, which depend on no earlier one.
 */
static RuleOutput keyframes_output(const Rule *rule, RuleContext context) {
    RuleOutput output = no_change;
    if (rule->bag) {
        RunningHold running = shuffle_bag_at(rule->bag, context.seed, context.elapsed);
        approach(&output, &running.hold->properties, 1, context, running.start);
    } else if (rule->period > 0) {
        int64_t cycle = context.elapsed / rule->period;
        if (cycle > 0) {
            play_cycle(&output, rule, context, cycle - 1, rule->period);
        }
        play_cycle(&output, rule, context, cycle, context.elapsed % rule->period);
    }
    return output;
}

/* The output's value for a property, applied on top of `under`. */
static float output_over(const RuleOutput *output, Property property, float under) {
    float value = output->values[property];
    if (property == PROPERTY_FRAME) {
        return value;
    }
    return clamp(property < PROPERTY_SCALE ? under + value : under * value, -FARTHEST_PIXELS,
                 FARTHEST_PIXELS);
}

/* The rule's own properties, with its loop or its holds on top. */
static RuleOutput rule_output(const Rule *rule, RuleContext context) {
    assert(context.elapsed >= 0);
    RuleOutput output = no_change;
    approach(&output, &rule->properties, 1, context, -1);
    RuleOutput keyframes = keyframes_output(rule, context);
    for (Property property = 0; property < PROPERTY_COUNT; property++) {
        if (keyframes.given >> property & 1) {
            output.values[property] = output_over(&keyframes, property, output.values[property]);
        }
    }
    output.given |= keyframes.given;
    return output;
}

/* ---- All rules, on all layers ---- */

typedef float Properties[PROPERTY_COUNT];

static void apply(const RuleOutput *output, float share, bool is_active, const float *under,
                  Properties properties) {
    if (is_active && (output->given >> PROPERTY_FRAME & 1)) {
        properties[PROPERTY_FRAME] = output->values[PROPERTY_FRAME];
    }
    for (Property property = PROPERTY_X; property < PROPERTY_COUNT; property++) {
        if (output->given >> property & 1) {
            properties[property] =
                mix(properties[property], output_over(output, property, under[property]), share);
        }
    }
}

static void play_rule(const FacePlayer *player, size_t index, const StateInputs *state,
                      const float *inputs, BmlTime time, Properties *layers) {
    const BmlFace *face = player->face;
    const Rule *rule = &face->rules.items[index];
    const RuleState *rule_state = &player->states[index];
    float share = fade_at(rule, rule_state, time);
    if ((share == 0 && !rule_state->is_active) || (rule->is_idle && player->options.no_idle) ||
        !applies(rule, rule_state, state, inputs)) {
        return;
    }
    uint64_t seed = hash_mix(hash_mix(player->options.seed) ^ index);
    RuleContext context = {inputs, seed ^ (uint64_t)rule_state->began, time - rule_state->began};
    RuleOutput output = rule_output(rule, context);
    for (size_t i = 0; i < face->layers.count; i++) {
        if (rule->layers >> i & 1) {
            const float *under = rule->is_override ? face->layers.items[i].rest : layers[i];
            apply(&output, share, rule_state->is_active, under, layers[i]);
        }
    }
}

static BmlLayer layer_of(const BmlFace *face, const Layer *layer, const Properties properties) {
    int frame = (int)properties[PROPERTY_FRAME];
    bool is_named = layer->frames.count > 0;
    assert(!is_named || (frame >= 0 && (size_t)frame < face->frame_names.count));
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

void face_player_sample(const FacePlayer *player, const StateInputs *state,
                        const float inputs[INPUT_COUNT], BmlTime time, BmlLayer *layers) {
    const BmlFace *face = player->face;
    Properties properties[BML_MAX_LAYERS];
    for (size_t i = 0; i < face->layers.count; i++) {
        memcpy(properties[i], face->layers.items[i].rest, sizeof(Properties));
    }
    for (size_t i = 0; i < face->rules.count; i++) {
        play_rule(player, i, state, inputs, time, properties);
    }
    for (size_t i = 0; i < face->layers.count; i++) {
        layers[i] = layer_of(face, &face->layers.items[i], properties[i]);
    }
}
