#include "realizer/face2d/effect.h"

#include "base/math/curves.h"
#include "base/math/random.h"
#include "realizer/face2d/deck.h"

static const Effect no_effect = {.values = {[PROPERTY_SCALE] = 1,
                                            [PROPERTY_SCALE_X] = 1,
                                            [PROPERTY_SCALE_Y] = 1,
                                            [PROPERTY_OPACITY] = 1}};

static float look_up(const Source *table, float input) {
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

/* `slot` tells one occasion for a pick from another. */
static float value_of(const Source *source, Playing playing, int64_t slot) {
    if (source->kind != SOURCE_PICK) {
        return look_up(source, playing.inputs[source->input]);
    }
    size_t count = source->entries.count;
    double pick = count > 1 ? random_unit(playing.seed, RANDOM_PICK, slot) * (double)count : 0;
    return source->entries.items[(size_t)pick].output;
}

/* Moves the effect `share` of the way to the look. A frame changes at once. */
static void approach(Effect *effect, const Appearance *look, float share, Playing playing,
                     int64_t slot) {
    for (Property property = 0; property < PROPERTY_COUNT; property++) {
        const Source *source = &look->sources[property];
        if (source->kind != SOURCE_NONE) {
            float goal = value_of(source, playing, slot * PROPERTY_COUNT + property);
            float *value = &effect->values[property];
            *value = property == PROPERTY_FRAME || share == 1 ? goal : mix(*value, goal, share);
            effect->given |= 1U << property;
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

/* Plays one turn of the loop, as far as `time` from that turn's start. */
static void play_turn(Effect *effect, const Rule *rule, Playing playing, int64_t turn,
                      BmlTime time) {
    int64_t slot = turn * (int64_t)rule->loop.count;
    BmlTime start = 0;
    ARRAY_FOREACH(keyframe, rule->loop) {
        Span span = {start + keyframe->delay, keyframe->longest};
        if (time < span.start) {
            return;
        }
        approach(effect, &keyframe->look, eased(keyframe->ease, span_share(span, time)), playing,
                 slot++);
        start = span_end(span);
    }
}

/* A loop's turn begins where the turn before it ended, and that depends on no earlier one. */
static Effect effect_of_beats(const Rule *rule, Playing playing) {
    Effect effect = no_effect;
    if (rule->deck) {
        Deal deal = deck_deal(rule->deck, playing.seed, playing.elapsed);
        approach(&effect, &deal.hold->look, 1, playing, deal.start);
    } else if (rule->period > 0) {
        int64_t turn = playing.elapsed / rule->period;
        if (turn > 0) {
            play_turn(&effect, rule, playing, turn - 1, rule->period);
        }
        play_turn(&effect, rule, playing, turn, playing.elapsed % rule->period);
    }
    return effect;
}

float effect_over(const Effect *effect, Property property, float under) {
    float value = effect->values[property];
    if (property == PROPERTY_FRAME) {
        return value;
    }
    return clamp(property < PROPERTY_SCALE ? under + value : under * value, -FARTHEST_PIXELS,
                 FARTHEST_PIXELS);
}

Effect effect_of(const Rule *rule, Playing playing) {
    Effect effect = no_effect;
    approach(&effect, &rule->look, 1, playing, -1);
    Effect beats = effect_of_beats(rule, playing);
    for (Property property = 0; property < PROPERTY_COUNT; property++) {
        if (beats.given >> property & 1) {
            effect.values[property] = effect_over(&beats, property, effect.values[property]);
        }
    }
    effect.given |= beats.given;
    return effect;
}
