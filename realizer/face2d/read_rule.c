/* Reading a rule: its layers, its conditions, and its loop or its holds. */
#include "bml/language/timing.h"
#include "realizer/face2d/reader.h"

#include <math.h>

/* ---- Layers ---- */

static bool has_frame(const Layer *layer, int frame) {
    bool found = false;
    ARRAY_FOREACH(own, layer->frames) {
        found |= *own == frame;
    }
    return found;
}

static bool add_to_rule(Value value, void *out) {
    FaceReader *reading = out;
    int index = 0;
    if (!read_layer_name(value, &index)) {
        return false;
    }
    const Layer *layer = &reading->face->layers.items[index];
    const int *frames = reading->layers ? reading->frames : layer->frames.items;
    size_t count = reading->layers ? reading->frame_count : layer->frames.count;
    reading->frame_count = 0;
    for (size_t i = 0; i < count; i++) {
        reading->frames[reading->frame_count] = frames[i];
        reading->frame_count += has_frame(layer, frames[i]);
    }
    reading->names_frames |= layer->frames.count > 0;
    reading->layers |= UINT64_C(1) << index;
    return true;
}

/* Comes first, since the layers decide which frames the rule may name. */
static bool read_layers_of_rule(Value rule) {
    FaceReader *reading = face_reader_of(rule);
    const cJSON *names = cJSON_IsObject(rule.json) ? json_member(rule.json, "layers") : NULL;
    reading->layers = 0;
    reading->names_frames = false;
    return !names || read_one_or_more(VALUE_MEMBER(rule, names), add_to_rule, reading);
}

/* ---- Conditions ---- */

typedef struct {
    Optional from, to, above, below;
} Bounds;

static const Interval everything = {-INFINITY, INFINITY};

static bool read_interval(Value value, void *out) {
    Bounds bounds = {0};
    if (!read_form(value, &interval_form, &bounds)) {
        return false;
    }
    Interval interval = {bounds.from.given ? bounds.from.value : everything.low,
                         bounds.to.given ? bounds.to.value : everything.high};
    if (bounds.above.given) {
        interval.low = fmaxf(interval.low, nextafterf(bounds.above.value, INFINITY));
    }
    if (bounds.below.given) {
        interval.high = fminf(interval.high, nextafterf(bounds.below.value, -INFINITY));
    }
    *(Interval *)out = interval;
    return interval.low <= interval.high ||
           reader_refuse(value.reader, value.path, "no number is within these bounds");
}

static bool read_truth(Value value, void *out) {
    bool truth = false;
    bool usable = read_as(value, &(Field){.type = FIELD_FLAG}, &truth);
    *(Interval *)out = (Interval){truth, truth};
    return usable;
}

static bool read_emotion(Value value, void *out) {
    int emotion = 0;
    bool usable = value_read_word(value, &emotion);
    *(unsigned *)out |= 1U << emotion;
    return usable;
}

static bool read_emotions(Value value, void *out) {
    return read_one_or_more(value, read_emotion, out);
}

static bool read_animation(Value value, void *out) {
    const char *name = NULL;
    if (!read_name(value, &name)) {
        return false;
    }
    NameSet *names = &face_reader_of(value)->face->animations;
    int index = name_set_add(value, names, name);
    *(const char **)out = names->items[index];
    return true;
}

// clang-format off
#define BOUND(member) .type = FIELD_OPTIONAL, .offset = offsetof(Bounds, member), .minimum = -FARTHEST_PIXELS, .maximum = FARTHEST_PIXELS, .strict = true

const Form interval_form = {.tables = {(const Field[]){
    {"from", "This, or more.", BOUND(from)},
    {"to", "This, or less.", BOUND(to)},
    {"above", "More than this.", BOUND(above)},
    {"below", "Less than this.", BOUND(below)},
    {0},
}}};

#define AT(member) .offset = offsetof(Condition, member)
#define WITHIN(input) CUSTOM(read_interval, DEFINED("bounds")), AT(inputs[INPUT_##input])

const Form condition_form = {.tables = {(const Field[]){
    {"emotion", "The character's emotion, or the nearest to its valaro.", CUSTOM(read_emotions, ONE_OR_MORE(DEFINED("emotion"))), AT(emotions), .words = &emotions},
    {"animation", "The name of the animation that is running.", CUSTOM(read_animation, DEFINED("name")), AT(animation)},
    {"animationFrame", "Its counter.", WITHIN(ANIMATION_FRAME)},
    {"mood", "From 0, miserable, to 100, elated.", WITHIN(MOOD)},
    {"blink", "From 0 to 1, when a blink behaviour has shut the eyes.", WITHIN(BLINK)},
    {"speaking", "Whether speech is running.", CUSTOM(read_truth, "{'type':'boolean'}"), AT(inputs[INPUT_SPEAKING])},
    {"mouthOpen", "From 0 to 1, on the widest vowels.", WITHIN(MOUTH_OPEN)},
    {"mouthRound", "From 0 to 1, on the roundest.", WITHIN(MOUTH_ROUND)},
    {"gazeLeft", "Degrees that the eyes aim to the character's left.", WITHIN(GAZE_LEFT)},
    {"gazeUp", "Degrees that they aim upward.", WITHIN(GAZE_UP)},
    {"headLeft", "Degrees that a gaze turns the head to the character's left.", WITHIN(HEAD_LEFT)},
    {"headUp", "Degrees that it turns the head upward.", WITHIN(HEAD_UP)},
    {0},
}}};
// clang-format on

static bool read_condition(Value value, void *rule) {
    Condition condition = {0};
    for (FaceInput input = 0; input < INPUT_COUNT; input++) {
        condition.inputs[input] = everything;
    }
    bool usable = read_form(value, &condition_form, &condition);
    ARRAY_PUSH(((Rule *)rule)->when, condition);
    return usable;
}

/* ---- Keyframes ---- */

enum { LONGEST_SECONDS = 3600 };

static const BmlTime shortest_repeat = MILLISECONDS(1);

typedef struct {
    Keyframe keyframe; /* first, for property_fields */
    TimeValue delay;
    Pair seconds, ticks; /* the least and the most */
} KeyframeFields;

static bool read_length(Value value, void *out) {
    Field number = *value.field;
    number.type = FIELD_NUMBER;
    Pair *pair = out;
    pair->given = read_as(value, &number, &pair->values[0]);
    pair->values[1] = pair->values[0];
    return pair->given;
}

static bool read_lengths(Value value, void *out) {
    if (!cJSON_IsArray(value.json)) {
        return read_length(value, out);
    }
    Pair *pair = out;
    pair->given = value_read_floats(value, pair->values, 2, "a number, or the least and the most");
    return pair->given && (pair->values[0] <= pair->values[1] ||
                           reader_refuse(value.reader, value.path, "the least must come first"));
}

/* Rounded to four decimals, since a float is exact to a microsecond only for a few seconds. */
static BmlTime time_of(float count, double per_second) {
    const double steps = 1e4;
    return time_from_seconds(round(count * steps) / steps / per_second);
}

static bool set_keyframe_times(Value value, KeyframeFields *fields) {
    if (fields->seconds.given && fields->ticks.given) {
        return reader_refuse(value.reader, value.path, "give \"seconds\" or \"ticks\", not both");
    }
    const float *counts = fields->ticks.given ? fields->ticks.values : fields->seconds.values;
    double per_second = fields->ticks.given ? face_reader_of(value)->ticks_per_second : 1;
    fields->keyframe.delay = fields->delay.time;
    fields->keyframe.shortest = time_of(counts[0], per_second);
    fields->keyframe.longest = time_of(counts[1], per_second);
    fields->keyframe.ticks_between = fields->ticks.given ? (int)lrintf(counts[1] - counts[0]) : 0;
    return true;
}

static bool read_keyframe(Value value, const Form *form, Keyframes *keyframes) {
    KeyframeFields fields = {0};
    bool usable = read_form(value, form, &fields) && set_keyframe_times(value, &fields);
    ARRAY_PUSH(*keyframes, fields.keyframe);
    return usable;
}

static bool read_loop_keyframe(Value value, void *rule) {
    return read_keyframe(value, &keyframe_form, &((Rule *)rule)->loop);
}

static bool read_hold(Value value, void *rule) {
    Keyframes *holds = &((Rule *)rule)->holds;
    return read_keyframe(value, &hold_form, holds) &&
           (holds->items[holds->count - 1].shortest >= shortest_repeat ||
            reader_refuse(value.reader, value.path,
                          "a hold needs \"seconds\" or \"ticks\", and lasts at least 1 ms"));
}

/* ---- Rules ---- */

typedef struct {
    PropertySources properties; /* first, for property_fields */
    Rule rule;
    TimeValue fade;
} RuleFields;

static bool read_when(Value value, void *rule) {
    return read_one_or_more(value, read_condition, rule);
}

static bool read_loop(Value value, void *out) {
    Rule *rule = out;
    if (!read_list(value, read_loop_keyframe, rule)) {
        return false;
    }
    ARRAY_FOREACH(keyframe, rule->loop) {
        rule->period += keyframe->delay + keyframe->longest;
    }
    return rule->period >= shortest_repeat ||
           reader_refuse(value.reader, value.path,
                         "a loop lasts at least 1 ms; give a keyframe \"seconds\" or \"ticks\"");
}

static bool read_holds(Value value, void *rule) {
    return read_list(value, read_hold, rule);
}

// clang-format off
static const Vocabulary eases = {"ease", .words = (const Word[]){
    {"linear", EASE_LINEAR}, {"easeIn", EASE_IN}, {"easeOut", EASE_OUT}, {"easeInOut", EASE_IN_OUT},
    {"ease-in", EASE_IN}, {"ease-out", EASE_OUT}, {"ease-in-out", EASE_IN_OUT},
    {0},
}};

#undef AT
#define AT(member) .offset = offsetof(TARGET, member)
#define SPAN .maximum = LONGEST_SECONDS, .strict = true
#define LENGTH "{'type':'number','minimum':0,'maximum':3600}"
#define LENGTHS "{'anyOf':[" LENGTH ",{'type':'array','minItems':2,'maxItems':2,'items':" LENGTH "}]}"
#define TARGET KeyframeFields

const Form keyframe_form = {.tables = {(const Field[]){
    {"about", "A comment.", .type = FIELD_LABEL},
    {"delay", "Seconds to wait before it begins.", .type = FIELD_TIME, AT(delay), SPAN},
    {"seconds", "How long it takes to reach its values; by default no time.", CUSTOM(read_length, LENGTH), AT(seconds), SPAN},
    {"ticks", "The same in ticks.", CUSTOM(read_length, LENGTH), AT(ticks), SPAN},
    {"ease", "CSS's curve of that name; by default, linear.", .type = FIELD_WORD, .words = &eases, AT(keyframe.ease)},
    {0},
}, property_fields}};

const Form hold_form = {.tables = {(const Field[]){
    {"about", "A comment.", .type = FIELD_LABEL},
    {"weight", "Its odds are its share of all the weights.", .type = FIELD_NUMBER, AT(keyframe.weight), .minimum = 1e-6, .maximum = 1e6, .default_value = 1, .strict = true},
    {"seconds", "How long it lasts, or the least and the most.", CUSTOM(read_lengths, LENGTHS), AT(seconds), SPAN, .enables = 1},
    {"ticks", "The same in ticks.", CUSTOM(read_lengths, LENGTHS), AT(ticks), SPAN, .enables = 1},
    {0},
}, property_fields}};

#undef TARGET
#define TARGET RuleFields

const Form rule_form = {.tables = {(const Field[]){
    {"about", "A comment.", .type = FIELD_LABEL},
    {"layers", "The layers that it moves, all alike.", .type = FIELD_ELSEWHERE, .schema = ONE_OR_MORE(DEFINED("name")), .required = true},
    {"when", "It applies while this holds, or any one of these; by default always.", CUSTOM(read_when, ONE_OR_MORE(DEFINED("condition"))), AT(rule)},
    {"fade", "Seconds to ease in and out, as the mood, emotion or animation comes and goes.", .type = FIELD_TIME, AT(fade), SPAN},
    {"idle", "No message asks for it, so --no-idle turns it off.", .type = FIELD_FLAG, AT(rule.is_idle)},
    {"loop", "Keyframes, played over and over.", CUSTOM(read_loop, LIST_OF(DEFINED("keyframe"))), AT(rule)},
    {"holds", "Looks that are chosen at random, one after another.", CUSTOM(read_holds, LIST_OF(DEFINED("hold"))), AT(rule)},
    {0},
}, property_fields}};
// clang-format on

bool read_rule(Value value, void *is_override) {
    RuleFields fields = {.rule.is_override = *(bool *)is_override};
    Rule *rule = &fields.rule;
    bool usable = read_layers_of_rule(value) && read_form(value, &rule_form, &fields);
    if (rule->loop.count > 0 && rule->holds.count > 0) {
        usable = reader_refuse(value.reader, value.path,
                               "give \"loop\" or \"holds\", not both; use two rules");
    }
    rule->layers = face_reader_of(value)->layers;
    rule->properties = fields.properties;
    rule->fade = fields.fade.time;
    rule->bag = usable && rule->holds.count > 0 ? shuffle_bag_create(&rule->holds) : NULL;
    face_keep(value, rule->when.items);
    face_keep(value, rule->loop.items);
    face_keep(value, rule->holds.items);
    face_keep(value, rule->bag);
    ARRAY_PUSH(face_reader_of(value)->face->rules, *rule);
    return usable;
}
