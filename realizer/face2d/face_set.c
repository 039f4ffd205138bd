#include "realizer/face2d/face_set.h"

#include "realizer/face/recipes.h"
#include "realizer/motion/random_streams.h"

#include <assert.h>
#include <string.h>

/* A rule is active while the mood, the emotion and the animation match one of its conditions. */
typedef struct {
    BmlTime began;   /* its loop or its holds count from here */
    BmlTime changed; /* when `is_active` last changed */
    float fade_then; /* how far it had faded in by then, from 0 to 1 */
    bool is_active;
} RuleState;

typedef struct FacePlayer {
    const BmlFace *face;
    RuleState *states;   /* one for each rule */
    BmlTime next_change; /* when the mood next crosses one of the rules' bounds */
} FacePlayer;

/* ---- The mood, the emotion and the animation ---- */

/* The emotion is a component of the channel, so that it shifts and returns to rest as the valence
 * does. Only its target is read, never a blend. */
enum { COMPONENT_VALENCE, COMPONENT_EMOTION, COMPONENT_COUNT };

static const MoveTiming pace = {.min_duration = MILLISECONDS(100),
                                .interrupt_duration = MILLISECONDS(300)};

static Emotion coming_emotion(const FaceSet *set) {
    Emotion emotion = (Emotion)track_target(&set->channel.track, COMPONENT_EMOTION);
    return emotion ? emotion : EMOTION_NEUTRAL;
}

static BmlTime emotion_changes(const FaceSet *set) {
    return set->emotion == coming_emotion(set) ? BML_NEVER : span_end(set->channel.track.span);
}

/* From 0 to 100. Rounded to four decimals, so that a mood which should equal a rule's bound, or lie
 * midway between two entries of a table, does so exactly. */
static float mood_at(const FaceSet *set, BmlTime time) {
    const double steps = 1e4;
    float components[COMPONENT_COUNT];
    track_sample(&set->channel.track, time, COMPONENT_COUNT, components);
    double mood = 50 + 50.0 * components[COMPONENT_VALENCE];
    return clamp((float)(round(mood * steps) / steps), 0, 100);
}

/* When the mood's present transition first leaves `bounds` after `now`, or BML_NEVER. A transition
 * reverses at most twice, so a few probes bracket the exit, and bisection finds it. */
static BmlTime mood_leaves(const FaceSet *set, Interval bounds, BmlTime now) {
    const int probes = 32;
    bool can_leave = isfinite(bounds.low) || isfinite(bounds.high);
    BmlTime remaining = span_end(set->channel.track.span) - now;
    BmlTime inside = now;
    for (int i = 1; can_leave && i <= probes && remaining > 0; i++) {
        BmlTime outside = now + remaining * i / probes;
        if (interval_holds(bounds, mood_at(set, outside))) {
            inside = outside;
            continue;
        }
        while (outside - inside > 1) {
            BmlTime middle = inside + (outside - inside) / 2;
            bool is_inside = interval_holds(bounds, mood_at(set, middle));
            inside = is_inside ? middle : inside;
            outside = is_inside ? outside : middle;
        }
        return outside;
    }
    return BML_NEVER;
}

/* ---- Conditions, and activating rules ---- */

static bool matches_state(const Condition *condition, const FaceSet *set, float mood) {
    return interval_holds(condition->inputs[INPUT_MOOD], mood) &&
           (!condition->emotions || (condition->emotions >> set->emotion & 1)) &&
           (!condition->animation ||
            (set->animated.start != BML_NEVER &&
             token_is(token_of(set->animation.name), condition->animation)));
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

/* A rule that is fading out no longer matches the state, and still applies. */
static bool applies(const FaceSet *set, const Rule *rule, const RuleState *rule_state,
                    const float *inputs) {
    bool applying = rule->when.count == 0;
    ARRAY_FOREACH(condition, rule->when) {
        applying |= matches_momentary(condition, inputs) &&
                    (!rule_state->is_active || matches_state(condition, set, inputs[INPUT_MOOD]));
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

static float faded_in(const Rule *rule, const RuleState *rule_state, BmlTime time) {
    float done = span_smooth_step((Span){rule_state->changed, rule->fade}, time);
    return done == 1 ? (float)rule_state->is_active
                     : mix(rule_state->fade_then, rule_state->is_active, done);
}

/* A rule that becomes active again before it has faded out keeps its timing, or it would jump. */
static void update_player(const FaceSet *set, FacePlayer *player, BmlTime now) {
    float mood = mood_at(set, now);
    const BmlFace *face = player->face;
    RuleState *rule_state = player->states;
    ARRAY_FOREACH(rule, face->rules) {
        bool active = rule->when.count == 0;
        bool needs_animation = rule->when.count > 0;
        ARRAY_FOREACH(condition, rule->when) {
            active |= matches_state(condition, set, mood);
            needs_animation &= condition->animation != NULL;
        }
        if (active != rule_state->is_active) {
            float share = faded_in(rule, rule_state, now);
            *rule_state = (RuleState){share > 0 ? rule_state->began : now, now, share, active};
        }
        if (active && needs_animation && set->animated.start == now) {
            rule_state->began = now;
        }
        rule_state++;
    }
    player->next_change = mood_leaves(set, moods_alike(face, mood), now);
}

/* ---- Events ---- */

void face_set_init(FaceSet *set, BmlOptions options) {
    *set = (FaceSet){options, .emotion = EMOTION_NEUTRAL, .animated = UNSCHEDULED,
                     .state_event = BML_NEVER, .next_event = BML_NEVER};
    channel_init(&set->channel, COMPONENT_COUNT, &pace);
}

void face_set_clear(FaceSet *set) {
    ARRAY_FOREACH(player, set->players) {
        free(player->states);
    }
    free(set->players.items);
}

int face_set_add(FaceSet *set, const BmlFace *face, BmlTime now) {
    assert(face->errors.issues.count == 0 && face->layers.count <= BML_MAX_LAYERS);
    FacePlayer player = {face,
                         .states = memory_allocate_array(face->rules.count, sizeof(RuleState))};
    update_player(set, &player, now);
    for (size_t i = 0; i < face->rules.count; i++) {
        player.states[i].fade_then = player.states[i].is_active;
    }
    ARRAY_PUSH(set->players, player);
    set->next_event = earlier(set->next_event, player.next_change);
    return (int)set->players.count - 1;
}

void face_set_start(FaceSet *set, const Behaviour *behaviour, const Schedule *schedule) {
    const Face *face = &behaviour->face;
    BmlTime start = schedule->sync[SYNC_START];
    if (behaviour->kind == KIND_ANIMATION) {
        set->animation = behaviour->animation;
        set->animated = (Span){start, schedule->sync[SYNC_END] - start};
        set->animation_block = schedule->block;
        set->state_event = set->next_event = start;
    } else if (behaviour->kind == KIND_FACE && (face->emotion || face->valaro.given)) {
        const float components[] = {emotion_valence(face), (float)emotion_nearest(face)};
        channel_start(&set->channel, components, schedule);
        set->emotion = coming_emotion(set);
        set->state_event = set->next_event = start;
    }
}

void face_set_interrupt(FaceSet *set, Interruption interruption) {
    channel_interrupt(&set->channel, interruption);
    if (set->animation_block == interruption.block) {
        set->animated = UNSCHEDULED;
    }
    set->state_event = set->next_event = interruption.time;
}

void face_set_commit(FaceSet *set, BmlTime now) {
    if (now < set->next_event) {
        return;
    }
    bool has_changed = set->state_event <= now;
    channel_update(&set->channel, now);
    set->emotion = emotion_changes(set) <= now ? coming_emotion(set) : set->emotion;
    set->animated = span_end(set->animated) <= now ? UNSCHEDULED : set->animated;
    set->state_event = set->next_event = earlier(
        earlier(channel_next_event(&set->channel), emotion_changes(set)), span_end(set->animated));
    ARRAY_FOREACH(player, set->players) {
        if (has_changed || player->next_change <= now) {
            update_player(set, player, now);
        }
        assert(player->next_change > now);
        set->next_event = earlier(set->next_event, player->next_change);
    }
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

/* A cycle starts from the last values of the cycle before, which depend on no earlier cycle. */
static RuleOutput keyframes_output(const Rule *rule, RuleContext context) {
    RuleOutput output = no_change;
    if (rule->bag) {
        BmlTime start = 0;
        const Keyframe *hold = shuffle_bag_at(rule->bag, context.seed, context.elapsed, &start);
        approach(&output, &hold->properties, 1, context, start);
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

static void play_rule(const FaceSet *set, const FacePlayer *player, size_t index,
                      const float *inputs, BmlTime time, Properties *layers) {
    const BmlFace *face = player->face;
    const Rule *rule = &face->rules.items[index];
    const RuleState *rule_state = &player->states[index];
    float share = faded_in(rule, rule_state, time);
    if ((share == 0 && !rule_state->is_active) || (rule->is_idle && set->options.no_idle) ||
        !applies(set, rule, rule_state, inputs)) {
        return;
    }
    uint64_t seed = hash_mix(hash_mix(set->options.seed) ^ index);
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

/* The 3D mouth takes a moment to settle after speech. A 2D face's inputs drop to 0 at once. */
static void sample_speech(const Mouth *mouth, BmlTime time, float *inputs) {
    const float widest_jaw = 0.52F;
    const float roundest_lips = 0.87F;
    if (time >= span_end(mouth_talking(mouth))) {
        return;
    }
    float parts[ARTICULATOR_COUNT];
    mouth_articulate(mouth, time, parts);
    float parted = 1 - parts[MOUTH_SEALED] - parts[MOUTH_TUCKED];
    inputs[INPUT_SPEAKING] = 1;
    inputs[INPUT_MOUTH_OPEN] = clamp(parted * parts[MOUTH_JAW] / widest_jaw, 0, 1);
    inputs[INPUT_MOUTH_ROUND] =
        clamp((parts[MOUTH_PUCKER] + parts[MOUTH_FUNNEL]) / roundest_lips, 0, 1);
}

void face_set_sample(const FaceSet *set, int player, const Body *body, BmlTime time,
                     BmlLayer *layers) {
    assert(player >= 0 && (size_t)player < set->players.count);
    LookAngles eyes = gaze_sample(&body->spine.gaze, AIM_EYES, time);
    LookAngles head = gaze_sample(&body->spine.gaze, AIM_HEAD, time);
    float inputs[INPUT_COUNT] = {
        [INPUT_MOOD] = mood_at(set, time),
        [INPUT_BLINK] = blinks_forced_closure(&body->blinks, time),
        [INPUT_GAZE_LEFT] = eyes.left / DEGREES(1),
        [INPUT_GAZE_UP] = eyes.up / DEGREES(1),
        [INPUT_HEAD_LEFT] = head.left / DEGREES(1),
        [INPUT_HEAD_UP] = head.up / DEGREES(1),
        [INPUT_ANIMATION_FRAME] = span_fraction(set->animated, time) * set->animation.frames,
    };
    sample_speech(&body->mouth, time, inputs);

    const BmlFace *face = set->players.items[player].face;
    Properties properties[BML_MAX_LAYERS];
    for (size_t i = 0; i < face->layers.count; i++) {
        memcpy(properties[i], face->layers.items[i].rest, sizeof(Properties));
    }
    for (size_t i = 0; i < face->rules.count; i++) {
        play_rule(set, &set->players.items[player], i, inputs, time, properties);
    }
    for (size_t i = 0; i < face->layers.count; i++) {
        layers[i] = layer_of(face, &face->layers.items[i], properties[i]);
    }
}
