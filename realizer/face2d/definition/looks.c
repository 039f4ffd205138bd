/* Reading what a rule, a keyframe or a hold does to each property. */
#include "realizer/face2d/definition/reading.h"

/* ---- One value of the property that `value.field` describes ---- */

static bool read_frame_number(Value value, float *frame) {
    static const Field whole = {.type = FIELD_WHOLE, .maximum = FARTHEST_PIXELS, .strict = true};
    int number = 0;
    bool usable = json_as_number(value.json, &(double){0})
                      ? read_as(value, &whole, &number)
                      : value_refuse(value, "a number, since the layer lists no \"frames\"");
    *frame = (float)number;
    return usable;
}

static bool read_named_frame(Value value, float *frame) {
    const FaceReading *reading = reading_of(value);
    char *const *names = reading->face->frame_names.items;
    const char *name = NULL;
    if (!read_name(value, &name) || report_is_full(value.reader.report)) {
        return false;
    }
    Token token = token_of(name);
    for (size_t i = 0; i < reading->frame_count; i++) {
        if (token_is(token, names[reading->frames[i]])) {
            *frame = (float)reading->frames[i];
            return true;
        }
    }
    Lookup lookup = lookup_of(name);
    for (size_t i = 0; i < reading->frame_count; i++) {
        lookup_offer(&lookup, names[reading->frames[i]], 0);
    }
    bool has_several = (reading->layers & (reading->layers - 1)) != 0;
    return lookup_succeeded(&lookup, value,
                            has_several ? "frame in all these layers named" : "frame");
}

static bool is_frame(Value value) {
    return value.field == &look_fields[PROPERTY_FRAME];
}

static bool read_output(Value value, float *output) {
    if (!is_frame(value)) {
        Field number = *value.field;
        number.type = FIELD_NUMBER;
        return read_as(value, &number, output);
    }
    return reading_of(value)->names_frames ? read_named_frame(value, output)
                                           : read_frame_number(value, output);
}

/* ---- Picks and tables ---- */

static bool read_pick(Value value, void *out) {
    Source *source = out;
    TableEntry entry = {0};
    bool usable = read_output(value, &entry.output);
    ARRAY_PUSH(source->entries, entry);
    return usable;
}

static bool read_table_entry(Value value, void *out) {
    static const Field input = {.type = FIELD_NUMBER,
                                .minimum = -FARTHEST_PIXELS,
                                .maximum = FARTHEST_PIXELS,
                                .strict = true};
    if (!cJSON_IsArray(value.json) || cJSON_GetArraySize(value.json) != 2) {
        return value_refuse(value, "an array of an input and a value");
    }
    Source *source = out;
    const cJSON *first = value.json->child;
    TableEntry entry = {0};
    if (!read_as(value_element(value, first, PATH_INDEX(value.path, 0)), &input, &entry.input) ||
        !read_output(value_element(value, first->next, PATH_INDEX(value.path, 1)), &entry.output)) {
        return false;
    }
    ARRAY_FOREACH(other, source->entries) {
        if (other->input == entry.input) {
            return reader_refuse(value.reader, value.path, "the table already has an entry for %g",
                                 entry.input);
        }
    }
    ARRAY_PUSH(source->entries, entry);
    return true;
}

static int compare_entries(const void *a, const void *b) {
    return COMPARE(((const TableEntry *)a)->input, ((const TableEntry *)b)->input);
}

// clang-format off
static const Vocabulary inputs = {"input", .words = (const Word[]){
    {"mood", INPUT_MOOD}, {"blink", INPUT_BLINK}, {"speaking", INPUT_SPEAKING},
    {"mouthOpen", INPUT_MOUTH_OPEN}, {"mouthRound", INPUT_MOUTH_ROUND},
    {"gazeLeft", INPUT_GAZE_LEFT}, {"gazeUp", INPUT_GAZE_UP},
    {"headLeft", INPUT_HEAD_LEFT}, {"headUp", INPUT_HEAD_UP},
    {"animationFrame", INPUT_ANIMATION_FRAME},
    {0},
}};

#define TABLE LIST_OF("{'type':'array','minItems':2,'maxItems':2,'items':[{'type':'number'}," DEFINED("value") "]}")

/* Its lists are read afterwards, as values of the property that it stands for. */
const Form source_form = {.tables = {(const Field[]){
    {"input", "What a table is looked up by; by default, mood.", .type = FIELD_WORD, .words = &inputs, .offset = offsetof(Source, input)},
    {"oneOf", "Values to pick from at random.", .type = FIELD_ELSEWHERE, .schema = LIST_OF(DEFINED("value")), .makes = 1},
    {"steps", "Inputs and values. The nearest entry counts, and the lower on a tie.", .type = FIELD_ELSEWHERE, .schema = TABLE, .makes = 1},
    {"linear", "Inputs and values, joined by lines and level beyond the ends.", .type = FIELD_ELSEWHERE, .schema = TABLE, .makes = 1},
    {0},
}}};
// clang-format on

static bool read_entries(Value value, Source *source) {
    static const char *const keys[] = {
        [SOURCE_PICK] = "oneOf", [SOURCE_STEPS] = "steps", [SOURCE_LINEAR] = "linear"};
    const cJSON *list = NULL;
    int lists = 0;
    for (int kind = SOURCE_PICK; kind <= SOURCE_LINEAR; kind++) {
        if (json_member(value.json, keys[kind])) {
            list = json_member(value.json, keys[kind]);
            source->kind = (unsigned)kind;
            lists++;
        }
    }
    if (lists != 1) {
        return reader_refuse(value.reader, value.path,
                             "give just one of \"oneOf\", \"steps\" and \"linear\"");
    }
    Value entries = value_element(value, list, PATH_KEY(value.path, list->string));
    if (source->kind == SOURCE_LINEAR && is_frame(value)) {
        return reader_refuse(value.reader, entries.path, "frames do not blend; use \"steps\"");
    }
    return read_list(entries, source->kind == SOURCE_PICK ? read_pick : read_table_entry, source);
}

static bool read_source(Value value, void *out) {
    Source *source = out;
    if (!cJSON_IsObject(value.json)) {
        source->kind = SOURCE_PICK;
        return read_pick(value, source);
    }
    if (!read_form(value, &source_form, source) || !read_entries(value, source)) {
        return false;
    }
    if (source->kind != SOURCE_PICK) {
        qsort(source->entries.items, source->entries.count, sizeof(TableEntry), compare_entries);
    }
    return true;
}

// clang-format off
#define SOURCE(property, plain) CUSTOM(read_source, "{'anyOf':[" plain "," DEFINED("source") "]}"), \
    .offset = offsetof(Appearance, sources[PROPERTY_##property]), .strict = true
#define ANY_NUMBER(property) SOURCE(property, "{'type':'number'}"), .minimum = -FARTHEST_PIXELS, .maximum = FARTHEST_PIXELS

const Field look_fields[] = {
    [PROPERTY_FRAME] = {"frame", "The frame to show.", SOURCE(FRAME, "{'type':'integer','minimum':0}," DEFINED("name"))},
    {"x", "Pixels to move right.", ANY_NUMBER(X)},
    {"y", "Pixels to move down.", ANY_NUMBER(Y)},
    {"rotation", "Degrees to turn clockwise.", ANY_NUMBER(ROTATION)},
    {"scale", "Multiplies the size.", ANY_NUMBER(SCALE)},
    {"scaleX", "Multiplies the width.", ANY_NUMBER(SCALE_X)},
    {"scaleY", "Multiplies the height.", ANY_NUMBER(SCALE_Y)},
    {"opacity", "Multiplies the opacity.", SOURCE(OPACITY, "{'type':'number','minimum':0,'maximum':1}"), .maximum = 1},
    {0},
};
// clang-format on

void look_clear(Appearance *look) {
    for (Property property = 0; property < PROPERTY_COUNT; property++) {
        free(look->sources[property].entries.items);
    }
}
