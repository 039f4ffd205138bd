#include "realizer/face2d/definition/reading.h"

#include <string.h>

enum { MAX_FRAME_NAMES = 1024 };

typedef struct {
    Layer layer;
    const char *name;
    Pair pivot;
} LayerDraft;

static bool read_layer_name(Value value, void *out) {
    const char *name = NULL;
    if (!read_name(value, &name)) {
        return false;
    }
    const BmlFace *face = reading_of(value)->face;
    Lookup lookup = lookup_of(name);
    ARRAY_FOREACH(layer, face->layers) {
        lookup_offer(&lookup, layer->name, (int)(layer - face->layers.items));
    }
    *(int *)out = lookup.found;
    return lookup_succeeded(&lookup, value, "layer");
}

static bool read_parent(Value value, void *out) {
    value.reader.consequence = "; a parent is listed before its children";
    return read_layer_name(value, out);
}

static bool read_frame_name(Value value, void *layer) {
    const char *name = NULL;
    if (!read_name(value, &name)) {
        return false;
    }
    NameSet *names = &reading_of(value)->face->frame_names;
    if (names->count <= MAX_FRAME_NAMES) {
        ARRAY_PUSH(((Layer *)layer)->frames, name_set_add(names, name));
    }
    return names->count <= MAX_FRAME_NAMES ||
           reader_refuse(value.reader, value.path, "the face is past the limit of %d frame names",
                         MAX_FRAME_NAMES);
}

static bool read_frame_names(Value value, void *layer) {
    return read_list(value, read_frame_name, layer);
}

// clang-format off
#define AT(member) .offset = offsetof(LayerDraft, member)
#define ANYWHERE .minimum = -FARTHEST_PIXELS, .maximum = FARTHEST_PIXELS, .strict = true
#define REST(property, usual) .type = FIELD_NUMBER, AT(layer.rest[PROPERTY_##property]), .fallback = (usual)

const Form layer_form = {.tables = {(const Field[]){
    {"name", "Its name in frames, and the id of its element in the art.", CUSTOM(read_name, DEFINED("name")), AT(name), .required = true},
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

static bool may_add(Value value, const char *name) {
    const BmlFace *face = reading_of(value)->face;
    ARRAY_FOREACH(layer, face->layers) {
        if (token_is(token_of(name), layer->name)) {
            return reader_refuse(value.reader, PATH_KEY(value.path, "name"),
                                 "there is already a layer named \"%s\"", layer->name);
        }
    }
    return face->layers.count < BML_MAX_LAYERS ||
           reader_refuse(value.reader, value.path, "the face is past the limit of %d layers",
                         BML_MAX_LAYERS);
}

static bool can_be_seen(Value value, const Layer *layer) {
    for (Property property = PROPERTY_SCALE; property < PROPERTY_COUNT; property++) {
        if (layer->rest[property] == 0) {
            return reader_refuse(
                value.reader, PATH_KEY(value.path, look_fields[property].name),
                "rules multiply this, so the layer could never show; leave it out, "
                "and hide the layer by a rule that an override undoes");
        }
    }
    return true;
}

bool read_layer(Value value, void *unused) {
    (void)unused;
    LayerDraft draft = {.layer.parent = NONE};
    Layer *layer = &draft.layer;
    if (!read_form(value, &layer_form, &draft) || !may_add(value, draft.name) ||
        !can_be_seen(value, layer)) {
        free(layer->frames.items);
        return false;
    }
    layer->name = memory_copy_text(draft.name);
    layer->rest[PROPERTY_FRAME] = layer->frames.count > 0 ? (float)layer->frames.items[0] : 0;
    memcpy(layer->pivot, draft.pivot.given ? draft.pivot.values : &layer->rest[PROPERTY_X],
           sizeof layer->pivot);
    ARRAY_PUSH(reading_of(value)->face->layers, *layer);
    return true;
}

/* ---- The layers of a rule ---- */

static bool has_frame(const Layer *layer, int frame) {
    bool found = false;
    ARRAY_FOREACH(own, layer->frames) {
        found |= *own == frame;
    }
    return found;
}

static bool add_to_rule(Value value, void *out) {
    FaceReading *reading = out;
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

bool read_layers_of_rule(Value rule) {
    FaceReading *reading = reading_of(rule);
    const cJSON *names = cJSON_IsObject(rule.json) ? json_member(rule.json, "layers") : NULL;
    reading->layers = 0;
    reading->names_frames = false;
    return !names ||
           read_one_or_more(value_element(rule, names, PATH_KEY(rule.path, names->string)),
                            add_to_rule, reading);
}
