#include "realizer/face/face_map.h"

#define SHAPE_NAME(name) #name,
const char *const shape_names[SHAPE_COUNT] = {SHAPES(SHAPE_NAME)};

bool face_links_move(const FaceLinks *links, int control) {
    ARRAY_FOREACH(link, *links) {
        if (link->control == control) {
            return true;
        }
    }
    return false;
}

FaceMap face_map_of_shapes(void) {
    FaceMap map = {.turns_eyes = true};
    for (int shape = 0; shape < SHAPE_COUNT; shape++) {
        ARRAY_PUSH(map.weights, (FaceWeight){memory_copy_text(shape_names[shape]), {.max = 1}});
        ARRAY_PUSH(map.links, (FaceLink){shape, shape, 1});
    }
    for (Look look = 0; look < LOOK_COUNT; look++) {
        map.eye_ranges[look] = (GazeRange){(float)M_PI_2, (float)M_PI_2};
    }
    return map;
}

void face_map_clear(FaceMap *map) {
    ARRAY_FOREACH(weight, map->weights) {
        free(weight->name);
    }
    free(map->weights.items);
    free(map->links.items);
    *map = (FaceMap){0};
}

/* As VRM 1.0 specifies. A binary expression cannot be reduced, so any override blocks it. */
static void apply_rules(const FaceMap *map, float *weights) {
    float lost[WEIGHT_GROUP_COUNT] = {0};
    for (size_t i = 0; i < map->weights.count; i++) {
        const WeightRules *rules = &map->weights.items[i].rules;
        weights[i] = rules->is_binary ? (float)(weights[i] > 0.5F) : weights[i];
        const float losses[] = {
            [OVERRIDE_BLOCK] = (float)(weights[i] > 0), [OVERRIDE_BLEND] = weights[i]};
        for (WeightGroup group = 0; group < WEIGHT_GROUP_COUNT; group++) {
            lost[group] += losses[rules->group_overrides[group]];
        }
    }
    for (size_t i = 0; i < map->weights.count; i++) {
        const WeightRules *rules = &map->weights.items[i].rules;
        float loss = lost[rules->group];
        weights[i] *= rules->is_binary && loss > 0 ? 0 : maximum(1 - loss, 0);
    }
}

void face_map_apply(const FaceMap *map, const float controls[CONTROL_COUNT],
                    float *restrict weights) {
    for (size_t i = 0; i < map->weights.count; i++) {
        weights[i] = 0;
    }
    ARRAY_FOREACH(link, map->links) {
        assert(link->control < CONTROL_COUNT && (size_t)link->weight < map->weights.count);
        weights[link->weight] += link->gain * controls[link->control];
    }
    for (size_t i = 0; i < map->weights.count; i++) {
        weights[i] = clamp(weights[i], 0, map->weights.items[i].rules.max);
    }
    if (map->has_rules) {
        apply_rules(map, weights);
    }
}

float face_map_jaw_radians(const FaceMap *map, const float controls[CONTROL_COUNT]) {
    float opening = controls[SHAPE_jawOpen];
    for (Viseme viseme = 0; viseme < VISEME_COUNT; viseme++) {
        opening += map->jaw_shares[viseme] * controls[CONTROL_VISEMES + viseme];
    }
    return map->jaw_radians * clamp(opening, 0, 1);
}
