#include "realizer/avatar/gltf/accessor.h"

#include "realizer/avatar/gltf/view.h"

#include <math.h>
#include <string.h>

enum { BYTE = 5120, UNSIGNED_BYTE, SHORT, UNSIGNED_SHORT, UNSIGNED_INT = 5125, FLOAT };

typedef struct {
    size_t bytes; /* 0 if there is no such type */
    float one;    /* when normalized */
} ComponentType;

/* From BYTE on. */
static const ComponentType component_types[] = {
    {1, INT8_MAX}, {1, UINT8_MAX}, {2, INT16_MAX}, {2, UINT16_MAX}, {0, 0}, {4, 1}, {4, 1},
};

static const char *const type_names[] = {[1] = "SCALAR", [3] = "VEC3", [4] = "VEC4", [16] = "MAT4"};

/* A run of elements in a view. */
typedef struct {
    const cJSON *place;  /* has the bufferView and the byteOffset */
    const cJSON *format; /* has the componentType */
    size_t count, width;
} Run;

static float component_at(const char *bytes, uint64_t type) {
    union {
        int16_t signed_short;
        uint16_t unsigned_short;
        uint32_t unsigned_int;
        float real;
    } value;
    switch (type) {
    case BYTE:
        return (signed char)*bytes;
    case UNSIGNED_BYTE:
        return (unsigned char)*bytes;
    case SHORT:
    case UNSIGNED_SHORT:
        memcpy(&value, bytes, sizeof(int16_t));
        return type == SHORT ? (float)value.signed_short : (float)value.unsigned_short;
    default:
        memcpy(&value, bytes, sizeof(float));
        return type == FLOAT ? value.real : (float)value.unsigned_int;
    }
}

static bool read_run(Gltf *gltf, Run run, const Path *path, float *values) {
    uint64_t type = size_member(run.format, "componentType");
    if (type < BYTE || type > FLOAT || component_types[type - BYTE].bytes == 0) {
        return gltf_fail(gltf, path, "the accessor has no valid componentType");
    }
    int view = gltf_reference(gltf, run.place, path, "bufferView", &gltf->views);
    BmlBytes bytes = view == NONE ? (BmlBytes){0} : view_read(gltf, view);
    if (!bytes.data) {
        return view == NONE && !gltf->has_failed; /* with no view, all is zero */
    }
    ComponentType component = component_types[type - BYTE];
    uint64_t offset = size_member(run.place, "byteOffset");
    uint64_t stride = size_member(gltf->views.items[view], "byteStride");
    stride = stride ? stride : run.width * component.bytes;
    if (run.count &&
        offset + (run.count - 1) * stride + run.width * component.bytes > bytes.length) {
        return gltf_fail(gltf, path,
                         "the accessor's %zu elements do not fit in its view of %zu bytes",
                         run.count, bytes.length);
    }
    float one = cJSON_IsTrue(member(run.format, "normalized")) ? component.one : 1;
    for (size_t element = 0; element < run.count; element++) {
        const char *next = bytes.data + offset + element * stride;
        for (size_t i = 0; i < run.width; i++, next += component.bytes) {
            float value = component_at(next, type) / one;
            *values++ = isfinite(value) ? value : 0; /* real exports have a few, and draw well */
        }
    }
    return true;
}

static bool apply_sparse(Gltf *gltf, Run whole, const Path *path, float *values) {
    const cJSON *sparse = member(whole.format, "sparse");
    size_t count = size_member(sparse, "count");
    if (count == 0) {
        return true;
    }
    if (count > whole.count) {
        return gltf_fail(gltf, path, "the accessor replaces more elements than it has");
    }
    const cJSON *indices = member(sparse, "indices");
    float *places = memory_allocate_array(count, (1 + whole.width) * sizeof(float));
    float *changes = places + count;
    bool read = read_run(gltf, (Run){indices, indices, count, 1}, path, places) &&
                read_run(gltf, (Run){member(sparse, "values"), whole.format, count, whole.width},
                         path, changes);
    for (size_t i = 0; read && i < count; i++) {
        if (places[i] >= 0 && (double)places[i] < (double)whole.count) {
            memcpy(&values[(size_t)places[i] * whole.width], &changes[i * whole.width],
                   whole.width * sizeof(float));
        } else {
            read = gltf_fail(gltf, path, "the accessor replaces an element that it does not have");
        }
    }
    free(places);
    return read;
}

Values accessor_read(Gltf *gltf, const cJSON *object, const Path *path, const char *key,
                     int width) {
    int index = gltf_reference(gltf, object, path, key, &gltf->accessors);
    if (index == NONE || gltf->has_failed) {
        return (Values){0};
    }
    const cJSON *accessor = gltf->accessors.items[index];
    const Path *own_path = PATH_OF(gltf->accessors, index);
    Run run = {accessor, accessor, size_member(accessor, "count"), (size_t)width};
    if (!member_is(accessor, "type", type_names[width])) {
        gltf_fail(gltf, own_path, "an accessor for %s must be a %s", key, type_names[width]);
        return (Values){0};
    }
    if (!gltf_spend(gltf, run.count * run.width)) {
        return (Values){0};
    }
    float *values = memory_allocate_array(run.count, run.width * sizeof(float));
    if (!read_run(gltf, run, own_path, values) || !apply_sparse(gltf, run, own_path, values)) {
        free(values);
        return (Values){0};
    }
    return (Values){values, run.count};
}
