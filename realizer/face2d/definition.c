#include "realizer/face2d/definition.h"

#include "base/json/numbers.h"

#include <assert.h>

static void property_sources_clear(PropertySources *properties) {
    for (Property property = 0; property < PROPERTY_COUNT; property++) {
        free(properties->sources[property].entries.items);
    }
}

static void keyframes_clear(Keyframes *keyframes) {
    ARRAY_FOREACH(keyframe, *keyframes) {
        property_sources_clear(&keyframe->properties);
    }
    free(keyframes->items);
}

static void rule_clear(Rule *rule) {
    property_sources_clear(&rule->properties);
    keyframes_clear(&rule->loop);
    keyframes_clear(&rule->holds);
    free(rule->when.items);
    free(rule->bag);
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
    assert(layer >= 0 && layer < bml_face_layer_count(face));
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
    assert(face->errors.issues.count == 0);
    cJSON *description = cJSON_CreateObject();
    cJSON *layers = cJSON_AddArrayToObject(description, "layers");
    ARRAY_FOREACH(layer, face->layers) {
        cJSON_AddItemToArray(layers, describe_layer(face, layer));
    }
    char *text = memory_checked(cJSON_PrintUnformatted(description));
    cJSON_Delete(description);
    return text;
}
