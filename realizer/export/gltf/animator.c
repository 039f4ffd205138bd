#include "realizer/export/gltf/animator.h"

#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "floats are written as they are");

enum { COMPONENT_FLOAT = 5126 };

typedef struct {
    const char *path, *type;
    size_t components; /* in an element of that type */
} Property;

static const Property rotation = {"rotation", "VEC4", 4}, translation = {"translation", "VEC3", 3},
                      morphing = {"weights", "SCALAR", 1}, timing = {NULL, "SCALAR", 1};

Animator animator_begin(Builder *builder, const Take *take) {
    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "name", take->name);
    return (Animator){builder, json, take->fps, take->frames.count, NONE, NONE};
}

void animator_end(Animator *animator) {
    if (member(animator->json, "channels")) {
        cJSON_InsertItemInArray(json_list(animator->builder->root, "animations"), 0,
                                animator->json);
    } else {
        cJSON_Delete(animator->json);
    }
}

static cJSON *accessor_of(Builder *builder, const Property *property, const float *numbers,
                          size_t count) {
    size_t elements = count / property->components;
    cJSON *accessor = cJSON_CreateObject();
    cJSON_AddNumberToObject(
        accessor, "bufferView",
        builder_add_view(builder, (BmlBytes){(const char *)numbers, count * sizeof(float)}));
    cJSON_AddNumberToObject(accessor, "componentType", COMPONENT_FLOAT);
    cJSON_AddNumberToObject(accessor, "count", (double)elements);
    cJSON_AddStringToObject(accessor, "type", property->type);
    return accessor;
}

/* The times of `count` keys, which are `stride` frames apart. */
static int add_times(Animator *animator, size_t count, size_t stride) {
    float *seconds = memory_allocate_array(count, sizeof(float));
    for (size_t i = 0; i < count; i++) {
        seconds[i] = (float)((double)(i * stride) / animator->fps);
    }
    cJSON *accessor = accessor_of(animator->builder, &timing, seconds, count);
    cJSON_AddItemToObject(accessor, "min", cJSON_CreateFloatArray(seconds, 1));
    cJSON_AddItemToObject(accessor, "max", cJSON_CreateFloatArray(seconds + count - 1, 1));
    free(seconds);
    return builder_append(animator->builder, "accessors", accessor);
}

/* `width` numbers make a key. What never moves gets only the first key and the last. */
static cJSON *sampler_of(Animator *animator, const Property *property, const float *numbers,
                         size_t width) {
    size_t steps = animator->frame_count - 1;
    bool is_still =
        steps > 1 && memcmp(numbers, numbers + width, steps * width * sizeof(float)) == 0;
    size_t keys = is_still ? 2 : animator->frame_count;
    int *times = is_still ? &animator->end_times : &animator->all_times;
    if (*times == NONE) {
        *times = add_times(animator, keys, is_still ? steps : 1);
    }
    cJSON *output = accessor_of(animator->builder, property, numbers, keys * width);
    cJSON *sampler = cJSON_CreateObject();
    cJSON_AddNumberToObject(sampler, "input", *times);
    cJSON_AddNumberToObject(sampler, "output",
                            builder_append(animator->builder, "accessors", output));
    return sampler;
}

static void add_channel(Animator *animator, int node, const Property *property, void *numbers,
                        size_t width) {
    cJSON *samplers = json_list(animator->json, "samplers");
    cJSON *channel = cJSON_CreateObject();
    cJSON_AddNumberToObject(channel, "sampler", cJSON_GetArraySize(samplers));
    cJSON *target = cJSON_AddObjectToObject(channel, "target");
    cJSON_AddNumberToObject(target, "node", node);
    cJSON_AddStringToObject(target, "path", property->path);
    cJSON_AddItemToArray(json_list(animator->json, "channels"), channel);
    cJSON_AddItemToArray(samplers, sampler_of(animator, property, numbers, width));
    free(numbers);
}

/* Blender and Unity interpolate each component, so q followed by -q would be a whole turn. */
void animator_turn(Animator *animator, int node, Rotation *rotations) {
    Rotation last = IDENTITY_ROTATION;
    for (size_t i = 0; i < animator->frame_count; i++) {
        Rotation next = glms_quat_normalize(rotations[i]);
        if (glms_quat_dot(next, last) < 0) {
            glm_vec4_negate(next.raw);
        }
        last = rotations[i] = next;
    }
    add_channel(animator, node, &rotation, rotations, rotation.components);
}

void animator_move(Animator *animator, int node, Vector *positions) {
    add_channel(animator, node, &translation, positions, translation.components);
}

void animator_morph(Animator *animator, int node, float *weights, size_t target_count) {
    add_channel(animator, node, &morphing, weights, target_count);
}
