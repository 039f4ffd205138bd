/* Reading a rule's `when`. */
#include "realizer/face2d/definition/reading.h"

#include <math.h>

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
    NameSet *names = &reading_of(value)->face->animations;
    int index = name_set_add(names, name);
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

bool read_condition(Value value, void *rule) {
    Condition condition = {0};
    for (FaceInput input = 0; input < INPUT_COUNT; input++) {
        condition.inputs[input] = everything;
    }
    bool usable = read_form(value, &condition_form, &condition);
    ARRAY_PUSH(((Rule *)rule)->when, condition);
    return usable;
}
