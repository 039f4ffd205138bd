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
    free(map->parts.items);
    free(map->lid_shares.items);
    *map = (FaceMap){0};
}

/* The emotions that open the mouth fade until speech has its room, and their parts fade in. One
 * that cannot be reduced, or would stop the visemes, goes altogether. */
static void make_room_for_speech(const FaceMap *map, float speech, float *weights) {
    float opening = 0;
    for (size_t i = 0; i < map->weights.count; i++) {
        opening += weights[i] * map->weights.items[i].rules.opens_mouth;
    }
    float reduced = opening > 0 ? clamp(1 - (1 - speech) / minimum(opening, 1), 0, 1) : 0;
    for (int i = 0; i < (int)map->weights.count; i++) {
        const WeightRules *rules = &map->weights.items[i].rules;
        if (rules->opens_mouth == 0) {
            continue;
        }
        bool is_whole = rules->is_binary || rules->group_overrides[WEIGHTS_MOUTH] == OVERRIDE_BLOCK;
        float lost = weights[i] * (is_whole ? 1 : reduced);
        weights[i] -= lost;
        ARRAY_FOREACH(part, map->parts) {
            if (part->from == i) {
                weights[part->to] = minimum(weights[part->to] + part->gain * lost, 1);
            }
        }
    }
}

/* A blink covers only the rest of the way, or the lids would pass through the cheeks. */
static void make_room_for_blinks(const FaceMap *map, float *weights) {
    for (size_t i = 0; i < map->lid_shares.count;) {
        int blink = map->lid_shares.items[i].to;
        float shut = 0;
        for (; i < map->lid_shares.count && map->lid_shares.items[i].to == blink; i++) {
            shut += weights[map->lid_shares.items[i].from] * map->lid_shares.items[i].gain;
        }
        bool is_binary = map->weights.items[blink].rules.is_binary;
        weights[blink] *= is_binary ? (float)(shut < 0.5F) : maximum(1 - shut, 0);
    }
}

/* As VRM 1.0 specifies. A binary expression cannot be reduced, so any override blocks it. */
static void apply_overrides(const FaceMap *map, float *weights) {
    float lost[WEIGHT_GROUP_COUNT] = {0};
    for (size_t i = 0; i < map->weights.count; i++) {
        const WeightRules *rules = &map->weights.items[i].rules;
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

static void apply_rules(const FaceMap *map, float speech, float *weights) {
    for (size_t i = 0; i < map->weights.count; i++) {
        weights[i] =
            map->weights.items[i].rules.is_binary ? (float)(weights[i] > 0.5F) : weights[i];
    }
    if (speech > 0) {
        make_room_for_speech(map, speech, weights);
    }
    make_room_for_blinks(map, weights);
    apply_overrides(map, weights);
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
        apply_rules(map, controls[CONTROL_SPEECH], weights);
    }
}

float face_map_jaw_radians(const FaceMap *map, const float controls[CONTROL_COUNT]) {
    float opening = controls[SHAPE_jawOpen];
    for (Viseme viseme = 0; viseme < VISEME_COUNT; viseme++) {
        opening += map->jaw_shares[viseme] * controls[CONTROL_VISEMES + viseme];
    }
    return map->jaw_radians * clamp(opening, 0, 1);
}
