#include "realizer/export/gltf_builder.h"

#include <assert.h>
#include <endian.h>
#include <string.h>

enum {
    MAX_BINARY_MEBIBYTES = 1024,
    MAX_BINARY_BYTES = MAX_BINARY_MEBIBYTES << 20,
    WORD_BYTES = 4,
    HEADERS_BYTES = 7 * WORD_BYTES, /* the file's, and those of its two chunks */
    GLB_VERSION = 2,
};

static size_t padded(size_t length) {
    return (length + WORD_BYTES - 1) / WORD_BYTES * WORD_BYTES;
}

void json_set(cJSON *object, const char *key, cJSON *value) {
    cJSON_DeleteItemFromObjectCaseSensitive(object, key);
    if (!cJSON_AddItemToObject(object, key, value)) {
        cJSON_Delete(value);
    }
}

cJSON *json_list(cJSON *object, const char *key) {
    if (!cJSON_IsArray(member(object, key))) {
        json_set(object, key, cJSON_CreateArray());
    }
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

size_t builder_add_bytes(Builder *builder, BmlBytes bytes) {
    size_t start = builder->length;
    builder->is_too_large |= start + bytes.length > MAX_BINARY_BYTES;
    if (!builder->is_too_large && bytes.length > 0) {
        builder->length += padded(bytes.length);
        builder->binary = memory_checked(realloc(builder->binary, builder->length));
        memset(mempcpy(builder->binary + start, bytes.data, bytes.length), 0,
               padded(bytes.length) - bytes.length);
    }
    return start;
}

int builder_append(Builder *builder, const char *list, cJSON *item) {
    cJSON *items = json_list(builder->root, list);
    cJSON_AddItemToArray(items, item);
    return cJSON_GetArraySize(items) - 1;
}

int builder_add_view(Builder *builder, BmlBytes bytes) {
    cJSON *view = cJSON_CreateObject();
    cJSON_AddNumberToObject(view, "buffer", 0);
    cJSON_AddNumberToObject(view, "byteOffset", (double)builder_add_bytes(builder, bytes));
    cJSON_AddNumberToObject(view, "byteLength", (double)bytes.length);
    return builder_append(builder, "bufferViews", view);
}

/* ---- The animation ---- */

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "floats are written as they are");

enum { COMPONENT_FLOAT = 5126 };

typedef struct {
    const char *path, *type;
    size_t components; /* in an element of that type */
} Property;

static const Property rotation = {"rotation", "VEC4", 4}, translation = {"translation", "VEC3", 3},
                      morphing = {"weights", "SCALAR", 1}, timing = {NULL, "SCALAR", 1};

static cJSON *accessor_of(Builder *builder, const Property *property, const float *numbers,
                          size_t count) {
    assert(count % property->components == 0);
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
static int add_times(Builder *builder, size_t count, size_t stride) {
    float *seconds = memory_allocate_array(count, sizeof(float));
    for (size_t i = 0; i < count; i++) {
        seconds[i] = (float)((double)(i * stride) / builder->take->fps);
    }
    cJSON *accessor = accessor_of(builder, &timing, seconds, count);
    cJSON_AddItemToObject(accessor, "min", cJSON_CreateFloatArray(seconds, 1));
    cJSON_AddItemToObject(accessor, "max", cJSON_CreateFloatArray(seconds + count - 1, 1));
    free(seconds);
    return builder_append(builder, "accessors", accessor);
}

/* A key has `width` numbers. A constant channel gets only its first key and its last. */
static void add_channel(Builder *builder, int node, const Property *property, const void *values,
                        size_t width) {
    const float *numbers = values;
    cJSON *samplers = json_list(builder->animation, "samplers");
    cJSON *channel = cJSON_CreateObject();
    cJSON_AddNumberToObject(channel, "sampler", cJSON_GetArraySize(samplers));
    cJSON *target = cJSON_AddObjectToObject(channel, "target");
    cJSON_AddNumberToObject(target, "node", node);
    cJSON_AddStringToObject(target, "path", property->path);
    cJSON_AddItemToArray(json_list(builder->animation, "channels"), channel);

    size_t steps = builder->take->frames.count - 1;
    bool is_still =
        steps > 1 && memcmp(numbers, numbers + width, steps * width * sizeof(float)) == 0;
    size_t keys = is_still ? 2 : builder->take->frames.count;
    int *times = is_still ? &builder->end_times : &builder->all_times;
    if (*times == NONE) {
        *times = add_times(builder, keys, is_still ? steps : 1);
    }
    cJSON *output = accessor_of(builder, property, numbers, keys * width);
    cJSON *sampler = cJSON_CreateObject();
    cJSON_AddNumberToObject(sampler, "input", *times);
    cJSON_AddNumberToObject(sampler, "output", builder_append(builder, "accessors", output));
    cJSON_AddItemToArray(samplers, sampler);
}

/* Blender and Unity interpolate each component, so q followed by -q would be a whole turn. */
void builder_animate_rotation(Builder *builder, int node) {
    Rotation last = IDENTITY_ROTATION;
    for (size_t i = 0; i < builder->take->frames.count; i++) {
        Rotation next = glms_quat_normalize(builder->rotations[i]);
        if (glms_quat_dot(next, last) < 0) {
            glm_vec4_negate(next.raw);
        }
        last = builder->rotations[i] = next;
    }
    add_channel(builder, node, &rotation, builder->rotations, rotation.components);
}

void builder_animate_position(Builder *builder, int node) {
    add_channel(builder, node, &translation, builder->positions, translation.components);
}

void builder_animate_weights(Builder *builder, int node, const float *weights, size_t count) {
    add_channel(builder, node, &morphing, weights, count);
}

/* ---- The file ---- */

Builder builder_begin(BmlTake *take, cJSON *root) {
    cJSON *animation = cJSON_CreateObject();
    cJSON_AddStringToObject(animation, "name", take->options.name);
    Builder builder = {take, root, animation, .all_times = NONE, .end_times = NONE};
    builder.rotations = memory_allocate_array(take->frames.count, sizeof(Rotation));
    builder.positions = memory_allocate_array(take->frames.count, sizeof(Vector));
    return builder;
}

static void write_word(FILE *out, size_t value) {
    fwrite(&(uint32_t){htole32((uint32_t)value)}, WORD_BYTES, 1, out);
}

static void write_file(const Builder *builder, FILE *out) {
    char *json = memory_checked(cJSON_PrintUnformatted(builder->root));
    size_t json_bytes = padded(strlen(json));
    fputs("glTF", out);
    write_word(out, GLB_VERSION);
    write_word(out, HEADERS_BYTES + json_bytes + builder->length);
    write_word(out, json_bytes);
    fprintf(out, "JSON%-*s", (int)json_bytes, json);
    write_word(out, builder->length);
    fwrite("BIN", WORD_BYTES, 1, out);
    fwrite(builder->binary, 1, builder->length, out);
    free(json);
}

/* The new animation comes first, since that is the one that viewers play. */
void builder_finish(Builder *builder, FILE *out) {
    if (member(builder->animation, "channels")) {
        cJSON_InsertItemInArray(json_list(builder->root, "animations"), 0, builder->animation);
    } else {
        cJSON_Delete(builder->animation);
    }
    cJSON *buffer = cJSON_CreateObject();
    cJSON_AddNumberToObject(buffer, "byteLength", (double)builder->length);
    cJSON_InsertItemInArray(json_list(builder->root, "buffers"), 0, buffer);
    if (builder->is_too_large) {
        report_add(&builder->take->errors, NULL, "the file would be past the limit of %d MiB",
                   MAX_BINARY_MEBIBYTES);
    } else {
        write_file(builder, out);
    }
    free(builder->binary);
    free(builder->rotations);
    free(builder->positions);
}
