/* An accessor's values as floats, however they are stored. */
#include "realizer/gltf/document.h"

#include <assert.h>
#include <math.h>
#include <meshoptimizer.h>
#include <string.h>

/* ---- Buffer views ---- */

enum { LARGEST_STRIDE_BYTES = 256, NEWER_VERTEX_FORMAT = 0xA1 };

static BmlBytes slice_of_buffer(Gltf *gltf, const cJSON *slice, const Path *path) {
    int buffer = gltf_reference(gltf, slice, path, "buffer", &gltf->buffers);
    BmlBytes bytes = buffer == NONE ? (BmlBytes){0} : gltf->buffer_bytes[buffer];
    uint64_t offset = size_member(slice, "byteOffset");
    uint64_t length = size_member(slice, "byteLength");
    if (!bytes.data || offset + length > bytes.length) {
        gltf_fail(gltf, path, "the view lies outside its buffer, which has %zu bytes",
                  bytes.length);
        return (BmlBytes){0};
    }
    return (BmlBytes){bytes.data + offset, length};
}

typedef int Decoder(void *out, size_t count, size_t stride, const unsigned char *bytes,
                    size_t size);

/* NULL unless the sizes suit the mode: meshoptimizer asserts that they do. */
static Decoder *decoder_for(const cJSON *packing, size_t count, size_t stride) {
    if (member_is(packing, "mode", "ATTRIBUTES")) {
        bool fits = stride > 0 && stride <= LARGEST_STRIDE_BYTES && stride % sizeof(uint32_t) == 0;
        return fits ? meshopt_decodeVertexBuffer : NULL;
    }
    if (stride != sizeof(uint16_t) && stride != sizeof(uint32_t)) {
        return NULL;
    }
    if (member_is(packing, "mode", "TRIANGLES")) {
        return count % 3 == 0 ? meshopt_decodeIndexBuffer : NULL;
    }
    return member_is(packing, "mode", "INDICES") ? meshopt_decodeIndexSequence : NULL;
}

/* False for a filter that is newer than meshoptimizer, or does not suit the stride. */
static bool unfilter(const cJSON *packing, char *bytes, size_t count, size_t stride) {
    const size_t four_shorts = 4 * sizeof(int16_t);
    if (member_is(packing, "filter", "EXPONENTIAL") && stride % sizeof(float) == 0) {
        meshopt_decodeFilterExp(bytes, count, stride);
    } else if (member_is(packing, "filter", "OCTAHEDRAL") &&
               (stride == 4 || stride == four_shorts)) {
        meshopt_decodeFilterOct(bytes, count, stride);
    } else if (member_is(packing, "filter", "QUATERNION") && stride == four_shorts) {
        meshopt_decodeFilterQuat(bytes, count, stride);
    } else {
        return !member(packing, "filter") || member_is(packing, "filter", "NONE");
    }
    return true;
}

static BmlBytes unpack(Gltf *gltf, const cJSON *packing, const Path *path) {
    BmlBytes packed = slice_of_buffer(gltf, packing, path);
    size_t count = size_member(packing, "count");
    size_t stride = size_member(packing, "byteStride");
    const unsigned char *source = (const unsigned char *)packed.data;
    Decoder *decode = decoder_for(packing, count, stride);
    if (!source || (packed.length > 0 && source[0] == NEWER_VERTEX_FORMAT) ||
        (decode && !gltf_spend(gltf, count * stride / sizeof(float)))) {
        return (BmlBytes){0};
    }
    char *bytes = pool_add(&gltf->pool, memory_allocate_array(decode ? count : 0, stride));
    if (!decode || decode(bytes, count, stride, source, packed.length) != 0) {
        gltf_fail(gltf, path, "the view's meshopt data is damaged");
        return (BmlBytes){0};
    }
    return unfilter(packing, bytes, count, stride) ? (BmlBytes){bytes, count * stride}
                                                   : (BmlBytes){0};
}

BmlBytes view_read(Gltf *gltf, int index) {
    BmlBytes *bytes = &gltf->view_bytes[index];
    if (!bytes->data) {
        const cJSON *view = gltf->views.items[index];
        const cJSON *packing = meshopt_extension(view);
        const Path *path = PATH_OF(gltf->views, index);
        *bytes = packing ? unpack(gltf, packing, path) : slice_of_buffer(gltf, view, path);
    }
    return *bytes;
}

/* ---- Accessors ---- */

enum { BYTE = 5120, UNSIGNED_BYTE, SHORT, UNSIGNED_SHORT, UNSIGNED_INT = 5125, FLOAT };

typedef struct {
    size_t bytes; /* 0 if there is no such type */
    float one;    /* when normalized */
} ComponentType;

/* Indexed by type - BYTE. */
static const ComponentType component_types[] = {
    {1, INT8_MAX}, {1, UINT8_MAX}, {2, INT16_MAX}, {2, UINT16_MAX}, {0, 0}, {4, 1}, {4, 1},
};

static const char *const type_names[] = {[1] = "SCALAR", [3] = "VEC3", [4] = "VEC4", [16] = "MAT4"};

/* Consecutive elements in a view. */
typedef struct {
    const cJSON *location; /* has the bufferView and the byteOffset */
    const cJSON *format;   /* has the componentType */
    size_t count, width;
} Elements;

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

static bool read_elements(Gltf *gltf, Elements elements, const Path *path, float *values) {
    uint64_t type = size_member(elements.format, "componentType");
    if (type < BYTE || type > FLOAT || component_types[type - BYTE].bytes == 0) {
        return gltf_fail(gltf, path, "the accessor has no valid componentType");
    }
    int view = gltf_reference(gltf, elements.location, path, "bufferView", &gltf->views);
    BmlBytes bytes = view == NONE ? (BmlBytes){0} : view_read(gltf, view);
    if (!bytes.data) {
        return view == NONE && !gltf->has_failed; /* with no view, all is zero */
    }
    ComponentType component = component_types[type - BYTE];
    uint64_t offset = size_member(elements.location, "byteOffset");
    uint64_t stride = size_member(gltf->views.items[view], "byteStride");
    stride = stride ? stride : elements.width * component.bytes;
    if (elements.count &&
        offset + (elements.count - 1) * stride + elements.width * component.bytes > bytes.length) {
        return gltf_fail(gltf, path,
                         "the accessor's %zu elements do not fit in its view of %zu bytes",
                         elements.count, bytes.length);
    }
    float one = cJSON_IsTrue(member(elements.format, "normalized")) ? component.one : 1;
    for (size_t element = 0; element < elements.count; element++) {
        const char *next = bytes.data + offset + element * stride;
        for (size_t i = 0; i < elements.width; i++, next += component.bytes) {
            float value = component_at(next, type) / one;
            *values++ = isfinite(value) ? value : 0; /* real files have a few NaNs */
        }
    }
    return true;
}

static bool apply_sparse(Gltf *gltf, Elements whole, const Path *path, float *values) {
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
    bool read =
        read_elements(gltf, (Elements){indices, indices, count, 1}, path, places) &&
        read_elements(gltf, (Elements){member(sparse, "values"), whole.format, count, whole.width},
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

AccessorValues accessor_read(Gltf *gltf, const cJSON *object, const Path *path, const char *key,
                             int width) {
    assert(width > 0 && (size_t)width < COUNT_OF(type_names) && type_names[width]);
    int index = gltf_reference(gltf, object, path, key, &gltf->accessors);
    if (index == NONE || gltf->has_failed) {
        return (AccessorValues){0};
    }
    const cJSON *accessor = gltf->accessors.items[index];
    const Path *own_path = PATH_OF(gltf->accessors, index);
    Elements elements = {accessor, accessor, size_member(accessor, "count"), (size_t)width};
    if (!member_is(accessor, "type", type_names[width])) {
        gltf_fail(gltf, own_path, "an accessor for %s must be a %s", key, type_names[width]);
        return (AccessorValues){0};
    }
    if (!gltf_spend(gltf, elements.count * elements.width)) {
        return (AccessorValues){0};
    }
    float *values = memory_allocate_array(elements.count, elements.width * sizeof(float));
    if (!read_elements(gltf, elements, own_path, values) ||
        !apply_sparse(gltf, elements, own_path, values)) {
        free(values);
        return (AccessorValues){0};
    }
    return (AccessorValues){values, elements.count};
}
