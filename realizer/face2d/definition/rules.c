/* Reading a rule, with its loop or its holds. */
#include "bml/language/timing.h"
#include "realizer/face2d/deck.h"
#include "realizer/face2d/definition/reading.h"

enum { LONGEST_BEAT_SECONDS = 3600 };

static const BmlTime shortest_repeat = MILLISECONDS(1);

/* ---- Beats ---- */

typedef struct {
    Beat beat; /* first, as its look is */
    TimeValue delay;
    Pair seconds, ticks; /* the least and the most */
} BeatDraft;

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

/* A float is only good to a microsecond for the first few seconds. */
static BmlTime time_of(float count, double per_second) {
    const double steps = 1e4;
    return time_from_seconds(round(count * steps) / steps / per_second);
}

static bool measure_beat(Value value, BeatDraft *draft) {
    if (draft->seconds.given && draft->ticks.given) {
        return reader_refuse(value.reader, value.path, "give \"seconds\" or \"ticks\", not both");
    }
    const float *counts = draft->ticks.given ? draft->ticks.values : draft->seconds.values;
    double per_second = draft->ticks.given ? reading_of(value)->ticks_a_second : 1;
    draft->beat.delay = draft->delay.time;
    draft->beat.shortest = time_of(counts[0], per_second);
    draft->beat.longest = time_of(counts[1], per_second);
    draft->beat.ticks_between = draft->ticks.given ? (int)lrintf(counts[1] - counts[0]) : 0;
    return true;
}

static bool read_beat(Value value, const Form *form, Beats *beats) {
    BeatDraft draft = {0};
    bool usable = read_form(value, form, &draft) && measure_beat(value, &draft);
    ARRAY_PUSH(*beats, draft.beat);
    return usable;
}

static bool read_keyframe(Value value, void *rule) {
    return read_beat(value, &keyframe_form, &((Rule *)rule)->loop);
}

static bool read_hold(Value value, void *rule) {
    Beats *holds = &((Rule *)rule)->holds;
    return read_beat(value, &hold_form, holds) &&
           (holds->items[holds->count - 1].shortest >= shortest_repeat ||
            reader_refuse(value.reader, value.path,
                          "a hold needs \"seconds\" or \"ticks\", and lasts at least 1 ms"));
}

/* ---- Rules ---- */

typedef struct {
    Appearance look; /* first, for look_fields */
    Rule rule;
    TimeValue fade;
} RuleDraft;

static bool read_when(Value value, void *rule) {
    return read_one_or_more(value, read_condition, rule);
}

static bool read_loop(Value value, void *out) {
    Rule *rule = out;
    if (!read_list(value, read_keyframe, rule)) {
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

#define AT(member) .offset = offsetof(TARGET, member)
#define SPAN .maximum = LONGEST_BEAT_SECONDS, .strict = true
#define LENGTH "{'type':'number','minimum':0,'maximum':3600}"
#define LENGTHS "{'anyOf':[" LENGTH ",{'type':'array','minItems':2,'maxItems':2,'items':" LENGTH "}]}"
#define TARGET BeatDraft

const Form keyframe_form = {.tables = {(const Field[]){
    {"about", "A comment.", .type = FIELD_LABEL},
    {"delay", "Seconds to wait before it begins.", .type = FIELD_TIME, AT(delay), SPAN},
    {"seconds", "How long it takes to reach its values; by default no time.", CUSTOM(read_length, LENGTH), AT(seconds), SPAN},
    {"ticks", "The same in ticks.", CUSTOM(read_length, LENGTH), AT(ticks), SPAN},
    {"ease", "CSS's curve of that name; by default, linear.", .type = FIELD_WORD, .words = &eases, AT(beat.ease)},
    {0},
}, look_fields}};

const Form hold_form = {.tables = {(const Field[]){
    {"about", "A comment.", .type = FIELD_LABEL},
    {"weight", "Its odds are its share of all the weights.", .type = FIELD_NUMBER, AT(beat.weight), .minimum = 1e-6, .maximum = 1e6, .fallback = 1, .strict = true},
    {"seconds", "How long it lasts, or the least and the most.", CUSTOM(read_lengths, LENGTHS), AT(seconds), SPAN, .makes = 1},
    {"ticks", "The same in ticks.", CUSTOM(read_lengths, LENGTHS), AT(ticks), SPAN, .makes = 1},
    {0},
}, look_fields}};

#undef TARGET
#define TARGET RuleDraft

const Form rule_form = {.tables = {(const Field[]){
    {"about", "A comment.", .type = FIELD_LABEL},
    {"layers", "The layers that it moves, all alike.", .type = FIELD_ELSEWHERE, .schema = ONE_OR_MORE(DEFINED("name")), .required = true},
    {"when", "It applies while this holds, or any one of these; by default always.", CUSTOM(read_when, ONE_OR_MORE(DEFINED("condition"))), AT(rule)},
    {"fade", "Seconds to ease in and out, as the mood, emotion or animation comes and goes.", .type = FIELD_TIME, AT(fade), SPAN},
    {"idle", "No message asks for it, so --no-idle turns it off.", .type = FIELD_FLAG, AT(rule.is_idle)},
    {"loop", "Keyframes, played over and over.", CUSTOM(read_loop, LIST_OF(DEFINED("keyframe"))), AT(rule)},
    {"holds", "Looks that are chosen at random, one after another.", CUSTOM(read_holds, LIST_OF(DEFINED("hold"))), AT(rule)},
    {0},
}, look_fields}};
// clang-format on

bool read_rule(Value value, void *is_override) {
    RuleDraft draft = {.rule.is_override = *(bool *)is_override};
    Rule *rule = &draft.rule;
    bool usable = read_layers_of_rule(value) && read_form(value, &rule_form, &draft);
    if (rule->loop.count > 0 && rule->holds.count > 0) {
        usable = reader_refuse(value.reader, value.path,
                               "give \"loop\" or \"holds\", not both; use two rules");
    }
    rule->layers = reading_of(value)->layers;
    rule->look = draft.look;
    rule->fade = draft.fade.time;
    rule->deck = usable && rule->holds.count > 0 ? deck_create(&rule->holds) : NULL;
    ARRAY_PUSH(reading_of(value)->face->rules, *rule);
    return usable;
}

static void beats_clear(Beats *beats) {
    ARRAY_FOREACH(beat, *beats) {
        look_clear(&beat->look);
    }
    free(beats->items);
}

void rule_clear(Rule *rule) {
    look_clear(&rule->look);
    beats_clear(&rule->loop);
    beats_clear(&rule->holds);
    free(rule->when.items);
    free(rule->deck);
}
