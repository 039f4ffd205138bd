#include "base/json/numbers.h"
#include "base/json/schema.h"
#include "base/json/syntax.h"
#include "realizer/face2d/definition/reading.h"

#include <limits.h>

enum { VERSION = 1, MAX_DEFINITION_BYTES = 1024 * 1024 };

typedef struct {
    int version;
    const char *art;
    float ticks_a_second;
} Heading;

// clang-format off
#define AT(kind, member) .type = FIELD_##kind, .offset = offsetof(Heading, member), .strict = true

static const Form face_form = {.tables = {(const Field[]){
    {"$schema", "For editors.", .type = FIELD_LABEL},
    {"about", "A comment.", .type = FIELD_LABEL},
    {"version", "Of this format.", AT(WHOLE, version), .minimum = 1, .maximum = VERSION, .fallback = VERSION, .required = true},
    {"art", "An SVG file in this file's folder, or below it.", AT(TEXT, art)},
    {"ticksPerSecond", "For lengths that are given in ticks.", AT(NUMBER, ticks_a_second), .minimum = 1, .maximum = 1000, .fallback = 25},
    {"layers", "The face's parts, parents first.", .type = FIELD_ELSEWHERE, .schema = LIST_OF(DEFINED("layer")), .required = true},
    {"rules", "Each builds on those before it.", .type = FIELD_ELSEWHERE, .schema = LIST_OF(DEFINED("rule"))},
    {"overrides", "Rules that come last, and start again from a layer's rest in each property that they give.", .type = FIELD_ELSEWHERE, .schema = LIST_OF(DEFINED("rule"))},
    {0},
}}};

static const SchemaPart schema_parts[] = {
    {"layer", .form = &layer_form},
    {"rule", .form = &rule_form},
    {"condition", .form = &condition_form},
    {"bounds", .form = &interval_form},
    {"keyframe", .form = &keyframe_form},
    {"hold", .form = &hold_form},
    {"source", .form = &source_form},
    {"emotion", .words = &emotions},
    {"name", .fragment = "{'type':'string','pattern':'^\\\\S+$','maxLength':64}"},
    {"value", .fragment = "{'anyOf':[{'type':'number'}," DEFINED("name") "]}"},
    {0},
};
// clang-format on

char *bml_face_schema(void) {
    return schema_print_file("face", &face_form, schema_parts);
}

static bool read_section(Value root, const char *key, bool (*read)(Value, void *), void *out) {
    const cJSON *list = json_member(root.json, key);
    return !list || read_list(value_element(root, list, PATH_KEY(NULL, list->string)), read, out);
}

/* A later version's keys would all be mistakes here, and would bury the one that matters. */
static bool is_from_later(Value root) {
    int version = 0;
    const cJSON *item = cJSON_IsObject(root.json) ? json_member(root.json, "version") : NULL;
    return item && json_as_whole(item, VERSION + 1, INT_MAX, &version) &&
           !reader_refuse(root.reader, PATH_KEY(NULL, item->string),
                          "version %d is for a later bmld; this one reads version %d", version,
                          VERSION);
}

static void read_face(BmlFace *face, const cJSON *tree) {
    FaceReading reading = {.face = face};
    Value root = {{&face->errors, "", &reading, .is_strict = true}, .json = tree};
    Heading heading = {0};
    if (is_from_later(root) || !read_form(root, &face_form, &heading)) {
        return;
    }
    face->art = memory_copy_text(heading.art);
    reading.ticks_a_second = heading.ticks_a_second;
    if (read_section(root, "layers", read_layer, NULL)) {
        read_section(root, "rules", read_rule, &(bool){false});
        read_section(root, "overrides", read_rule, &(bool){true});
    }
}

BmlFace *bml_face_read(BmlBytes definition) {
    BmlFace *face = memory_allocate(sizeof *face);
    if (definition.length > MAX_DEFINITION_BYTES) {
        report_add(&face->errors, NULL, "the file is past the limit of %d bytes",
                   MAX_DEFINITION_BYTES);
        return face;
    }
    cJSON *tree = json_parse_file(definition.data ? definition : (BmlBytes){"", 0}, &face->errors);
    if (tree) {
        read_face(face, tree);
        cJSON_Delete(tree);
    }
    return face;
}

static void name_set_clear(NameSet *names) {
    ARRAY_FOREACH(name, *names) {
        free(*name);
    }
    free(names->items);
}

void bml_face_destroy(BmlFace *face) {
    if (!face) {
        return;
    }
    ARRAY_FOREACH(layer, face->layers) {
        free(layer->name);
        free(layer->frames.items);
    }
    ARRAY_FOREACH(rule, face->rules) {
        rule_clear(rule);
    }
    free(face->layers.items);
    free(face->rules.items);
    name_set_clear(&face->frame_names);
    name_set_clear(&face->animations);
    report_clear(&face->errors);
    free(face->art);
    free(face);
}

const BmlIssue *bml_face_errors(const BmlFace *face, size_t *count) {
    *count = face->errors.issues.count;
    return face->errors.issues.items;
}

int bml_face_layer_count(const BmlFace *face) {
    return (int)face->layers.count;
}

const char *bml_face_layer_name(const BmlFace *face, int layer) {
    return face->layers.items[layer].name;
}

const char *const *bml_face_animations(const BmlFace *face, size_t *count) {
    *count = face->animations.count;
    return (const char *const *)face->animations.items;
}

const char *bml_face_art(const BmlFace *face) {
    return face->art;
}

static cJSON *describe_layer(const BmlFace *face, const Layer *layer) {
    cJSON *description = cJSON_CreateObject();
    cJSON_AddStringToObject(description, "name", layer->name);
    cJSON_AddItemToObject(description, "parent",
                          layer->parent == NONE
                              ? cJSON_CreateNull()
                              : cJSON_CreateString(face->layers.items[layer->parent].name));
    json_add_pixels(description, "x", layer->rest[PROPERTY_X]);
    json_add_pixels(description, "y", layer->rest[PROPERTY_Y]);
    json_add_pixel_point(description, "pivot", layer->pivot);
    cJSON *frames = layer->frames.count > 0 ? cJSON_AddArrayToObject(description, "frames") : NULL;
    ARRAY_FOREACH(index, layer->frames) {
        cJSON_AddItemToArray(frames, cJSON_CreateString(face->frame_names.items[*index]));
    }
    return description;
}

char *bml_face_describe(const BmlFace *face) {
    cJSON *description = cJSON_CreateObject();
    cJSON *layers = cJSON_AddArrayToObject(description, "layers");
    ARRAY_FOREACH(layer, face->layers) {
        cJSON_AddItemToArray(layers, describe_layer(face, layer));
    }
    char *text = memory_checked(cJSON_PrintUnformatted(description));
    cJSON_Delete(description);
    return text;
}
