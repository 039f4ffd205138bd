/* A face's public functions, and reading its definition's top level and its layers. */
#include "base/json/numbers.h"
#include "base/json/schema.h"
#include "base/json/syntax.h"
#include "realizer/face2d/reader.h"

#include <assert.h>
#include <limits.h>
#include <string.h>

/* ---- Layers ---- */

enum { MAX_FRAME_NAMES = 1024 };

typedef struct {
    Layer layer;
    Pair pivot;
} LayerFields;

static bool read_parent(Value value, void *out) {
    value.reader.consequence = "; a parent is listed before its children";
    return read_layer_name(value, out);
}

static bool read_frame_name(Value value, void *layer) {
    const char *name = NULL;
    if (!read_name(value, &name)) {
        return false;
    }
    NameSet *names = &face_reader_of(value)->face->frame_names;
    if (names->count <= MAX_FRAME_NAMES) {
        ARRAY_PUSH(((Layer *)layer)->frames, name_set_add(value, names, name));
    }
    return names->count <= MAX_FRAME_NAMES ||
           reader_refuse(value.reader, value.path, "the face is past the limit of %d frame names",
                         MAX_FRAME_NAMES);
}

static bool read_frame_names(Value value, void *layer) {
    return read_list(value, read_frame_name, layer);
}

// clang-format off
#define AT(member) .offset = offsetof(LayerFields, member)
#define ANYWHERE .minimum = -FARTHEST_PIXELS, .maximum = FARTHEST_PIXELS, .strict = true
#define REST(property, usual) .type = FIELD_NUMBER, AT(layer.rest[PROPERTY_##property]), .default_value = (usual)

static const Form layer_form = {.tables = {(const Field[]){
    {"name", "Its name in frames, and the id of its element in the art.", CUSTOM(read_name, DEFINED("name")), AT(layer.name), .required = true},
    {"about", "A comment.", .type = FIELD_LABEL},
    {"parent", "A layer above this one, which carries it.", CUSTOM(read_parent, DEFINED("name")), AT(layer.parent)},
    {"frames", "Its frames' names; it rests on the first. Without them its frames are numbers, and it rests on 0.", CUSTOM(read_frame_names, LIST_OF(DEFINED("name"))), AT(layer)},
    {"pivot", "The point that it turns and scales about; by default its x and y.", .type = FIELD_PAIR, AT(pivot), ANYWHERE},
    {"x", "Pixels to the right, at rest.", REST(X, 0), ANYWHERE},
    {"y", "Pixels down.", REST(Y, 0), ANYWHERE},
    {"rotation", "Degrees clockwise.", REST(ROTATION, 0), ANYWHERE},
    {"scale", "Its size.", REST(SCALE, 1), ANYWHERE},
    {"scaleX", "A further stretch across; -1 mirrors it.", REST(SCALE_X, 1), ANYWHERE},
    {"scaleY", "A further stretch down.", REST(SCALE_Y, 1), ANYWHERE},
    {"opacity", "Above 0, since rules multiply it.", REST(OPACITY, 1), .maximum = 1, .strict = true},
    {0},
}}};
// clang-format on

static bool may_add(Value value, const Layer *layer) {
    const BmlFace *face = face_reader_of(value)->face;
    ARRAY_FOREACH(other, face->layers) {
        if (token_is(token_of(layer->name), other->name)) {
            return reader_refuse(value.reader, PATH_KEY(value.path, "name"),
                                 "there is already a layer named \"%s\"", other->name);
        }
    }
    if (face->layers.count == BML_MAX_LAYERS) {
        return reader_refuse(value.reader, value.path, "the face is past the limit of %d layers",
                             BML_MAX_LAYERS);
    }
    for (Property property = PROPERTY_SCALE; property < PROPERTY_COUNT; property++) {
        if (layer->rest[property] == 0) {
            return reader_refuse(
                value.reader, PATH_KEY(value.path, property_fields[property].name),
                "rules multiply this, so the layer could never show; leave it out, "
                "and hide the layer by a rule that an override undoes");
        }
    }
    return true;
}

static bool read_layer(Value value, void *face) {
    LayerFields fields = {.layer.parent = NONE};
    Layer *layer = &fields.layer;
    bool usable = read_form(value, &layer_form, &fields) && may_add(value, layer);
    face_keep(value, layer->frames.items);
    if (!usable) {
        return false;
    }
    layer->name = face_keep(value, memory_copy_text(layer->name));
    layer->rest[PROPERTY_FRAME] = layer->frames.count > 0 ? (float)layer->frames.items[0] : 0;
    memcpy(layer->pivot, fields.pivot.given ? fields.pivot.values : &layer->rest[PROPERTY_X],
           sizeof layer->pivot);
    ARRAY_PUSH(((BmlFace *)face)->layers, *layer);
    return true;
}

/* ---- The file ---- */

enum { VERSION = 1, MAX_DEFINITION_BYTES = 1024 * 1024 };

typedef struct {
    int version;
    const char *art;
    float ticks_per_second;
} FaceFields;

// clang-format off
#undef AT
#define AT(kind, member) .type = FIELD_##kind, .offset = offsetof(FaceFields, member), .strict = true

static const Form face_form = {.tables = {(const Field[]){
    {"$schema", "For editors.", .type = FIELD_LABEL},
    {"about", "A comment.", .type = FIELD_LABEL},
    {"version", "Of this format.", AT(WHOLE, version), .minimum = 1, .maximum = VERSION, .default_value = VERSION, .required = true},
    {"art", "An SVG file in this file's folder, or below it.", AT(TEXT, art)},
    {"ticksPerSecond", "For lengths that are given in ticks.", AT(NUMBER, ticks_per_second), .minimum = 1, .maximum = 1000, .default_value = 25},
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
    return !list || read_list(VALUE_MEMBER(root, list), read, out);
}

/* Checked first: a later version's keys would each get an error, and hide this one. */
static bool is_from_later(Value root) {
    int version = 0;
    const cJSON *item = cJSON_IsObject(root.json) ? json_member(root.json, "version") : NULL;
    return item && json_as_whole(item, VERSION + 1, INT_MAX, &version) &&
           !reader_refuse(root.reader, PATH_KEY(NULL, item->string),
                          "version %d is for a later bmld; this one reads version %d", version,
                          VERSION);
}

static void read_face(BmlFace *face, const cJSON *tree) {
    FaceReader reading = {.face = face};
    Value root = {{&face->errors, "", &reading, .is_strict = true}, .json = tree};
    FaceFields fields = {0};
    if (is_from_later(root) || !read_form(root, &face_form, &fields)) {
        return;
    }
    face->art = face_keep(root, memory_copy_text(fields.art));
    reading.ticks_per_second = fields.ticks_per_second;
    if (read_section(root, "layers", read_layer, face)) {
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

/* ---- A face that has been read ---- */

void bml_face_destroy(BmlFace *face) {
    if (face) {
        pool_clear(&face->pool);
        report_clear(&face->errors);
        free(face->layers.items);
        free(face->rules.items);
        free(face->frame_names.items);
        free(face->animations.items);
        free(face);
    }
}

const BmlIssue *bml_face_errors(const BmlFace *face, size_t *count) {
    *count = face->errors.issues.count;
    return face->errors.issues.items;
}

int bml_face_layer_count(const BmlFace *face) {
    return (int)face->layers.count;
}

const char *bml_face_layer_name(const BmlFace *face, int layer) {
    assert(layer >= 0 && layer < bml_face_layer_count(face));
    return face->layers.items[layer].name;
}

const char *const *bml_face_animations(const BmlFace *face, size_t *count) {
    *count = face->animations.count;
    return face->animations.items;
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
    assert(face->errors.issues.count == 0);
    cJSON *description = cJSON_CreateObject();
    cJSON *layers = cJSON_AddArrayToObject(description, "layers");
    ARRAY_FOREACH(layer, face->layers) {
        cJSON_AddItemToArray(layers, describe_layer(face, layer));
    }
    return json_print_and_delete(description);
}
