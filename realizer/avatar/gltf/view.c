#include "realizer/avatar/gltf/view.h"

#include <meshoptimizer.h>

enum { LARGEST_STRIDE_BYTES = 256, NEWER_VERTEX_FORMAT = 0xA1 };

const cJSON *meshopt_extension(const cJSON *object) {
    const cJSON *extensions = member(object, "extensions");
    const cJSON *ratified = member(extensions, "KHR_meshopt_compression");
    return ratified ? ratified : member(extensions, "EXT_meshopt_compression");
}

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

/* Of the filters, only the exponential one is for positions. The rest are for normals, rotations
 * and colours, which are never read. */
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
    char *bytes = memory_allocate_array(decode ? count : 0, stride);
    ARRAY_PUSH(gltf->decoded, bytes);
    if (!decode || decode(bytes, count, stride, source, packed.length) != 0) {
        gltf_fail(gltf, path, "the view's meshopt data is damaged");
        return (BmlBytes){0};
    }
    if (member_is(packing, "filter", "EXPONENTIAL") && stride % sizeof(float) == 0) {
        meshopt_decodeFilterExp(bytes, count, stride);
    }
    return (BmlBytes){bytes, count * stride};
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
