#include "realizer/face2d/reader.h"

#include <string.h>

_Static_assert(MAX_LIST_ITEMS == 256, "LIST_OF names the limit");

bool read_list(Value value, bool (*read)(Value, void *), void *out) {
    if (!cJSON_IsArray(value.json) || !value.json->child) {
        return value_refuse(value, "an array of one or more items");
    }
    if (cJSON_GetArraySize(value.json) > MAX_LIST_ITEMS) {
        return reader_refuse(value.reader, value.path, "this array is past the limit of %d items",
                             MAX_LIST_ITEMS);
    }
    bool usable = true;
    size_t index = 0;
    const cJSON *item = NULL;
    cJSON_ArrayForEach(item, value.json) {
        usable &= read(value_element(value, item, PATH_INDEX(value.path, index++)), out);
    }
    return usable;
}

bool read_one_or_more(Value value, bool (*read)(Value, void *), void *out) {
    return cJSON_IsArray(value.json) ? read_list(value, read, out) : read(value, out);
}

bool read_as(Value value, const Field *field, void *out) {
    value.field = field;
    return value_read(value, out);
}

bool read_form(Value value, const Form *form, void *out) {
    form_fill_defaults(form, out);
    return read_as(value, &(Field){.type = FIELD_OBJECT, .form = form}, out);
}

bool read_name(Value value, void *out) {
    const char *name = cJSON_GetStringValue(value.json);
    *(const char **)out = name;
    if (!name || !*name || strpbrk(name, " \t\r\n")) {
        return value_refuse(value, "a name in quotes, with no spaces");
    }
    return strlen(name) <= MAX_FACE_NAME_BYTES ||
           reader_refuse(value.reader, value.path, "this name is past the limit of %d bytes",
                         MAX_FACE_NAME_BYTES);
}

int name_set_add(Value value, NameSet *names, const char *name) {
    ARRAY_FOREACH(known, *names) {
        if (strcmp(name, *known) == 0) {
            return (int)(known - names->items);
        }
    }
    ARRAY_PUSH(*names, face_keep(value, memory_copy_text(name)));
    return (int)names->count - 1;
}

bool read_layer_name(Value value, void *out) {
    const char *name = NULL;
    if (!read_name(value, &name)) {
        return false;
    }
    const BmlFace *face = face_reader_of(value)->face;
    Lookup lookup = lookup_of(name);
    ARRAY_FOREACH(layer, face->layers) {
        lookup_offer(&lookup, layer->name, (int)(layer - face->layers.items));
    }
    *(int *)out = lookup.found;
    return lookup_succeeded(&lookup, value, "layer");
}

/* ---- Properties: one value of the property that `value.field` describes ---- */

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
    const FaceReader *reading = face_reader_of(value);
    const char *const *names = reading->face->frame_names.items;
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
    return value.field == &property_fields[PROPERTY_FRAME];
}

static bool read_output(Value value, float *output) {
    if (!is_frame(value)) {
        Field number = *value.field;
        number.type = FIELD_NUMBER;
        return read_as(value, &number, output);
    }
    return face_reader_of(value)->names_frames ? read_named_frame(value, output)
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

/* read_entries reads the lists afterwards, as values of the property. */
const Form source_form = {.tables = {(const Field[]){
    {"input", "What a table is looked up by; by default, mood.", .type = FIELD_WORD, .words = &inputs, .offset = offsetof(Source, input)},
    {"oneOf", "Values to pick from at random.", .type = FIELD_ELSEWHERE, .schema = LIST_OF(DEFINED("value")), .enables = 1},
    {"steps", "Inputs and values. The nearest entry counts, and the lower on a tie.", .type = FIELD_ELSEWHERE, .schema = TABLE, .enables = 1},
    {"linear", "Inputs and values, joined by lines and level beyond the ends.", .type = FIELD_ELSEWHERE, .schema = TABLE, .enables = 1},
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
    Value entries = VALUE_MEMBER(value, list);
    if (source->kind == SOURCE_LINEAR && is_frame(value)) {
        return reader_refuse(value.reader, entries.path, "frames do not blend; use \"steps\"");
    }
    return read_list(entries, source->kind == SOURCE_PICK ? read_pick : read_table_entry, source);
}

static bool read_source(Value value, void *out) {
    Source *source = out;
    source->kind = SOURCE_PICK;
    bool usable = cJSON_IsObject(value.json)
                      ? read_form(value, &source_form, source) && read_entries(value, source)
                      : read_pick(value, source);
    if (usable && source->kind != SOURCE_PICK) {
        qsort(source->entries.items, source->entries.count, sizeof(TableEntry), compare_entries);
    }
    face_keep(value, source->entries.items);
    return usable;
}

// clang-format off
#define SOURCE(property, plain) CUSTOM(read_source, "{'anyOf':[" plain "," DEFINED("source") "]}"), \
    .offset = offsetof(PropertySources, sources[PROPERTY_##property]), .strict = true
#define ANY_NUMBER(property) SOURCE(property, "{'type':'number'}"), .minimum = -FARTHEST_PIXELS, .maximum = FARTHEST_PIXELS

const Field property_fields[] = {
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
