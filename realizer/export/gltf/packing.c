#include "realizer/avatar/gltf/uri.h"
#include "realizer/avatar/gltf/view.h"
#include "realizer/export/gltf/model.h"

#include <string.h>

/* Where one of the model's buffers has gone. */
typedef struct {
    int buffer;
    size_t offset;
} Destination;

/* A buffer with no data stands in for what meshopt unpacks. It may have had a file, for readers
 * without meshopt, and without that file they must be told. */
static cJSON *stand_in_for(const cJSON *buffer, cJSON *root) {
    cJSON *copy = cJSON_Duplicate(buffer, true);
    const cJSON *packing = meshopt_extension(buffer);
    cJSON_DeleteItemFromObjectCaseSensitive(copy, "uri");
    if (!packing) {
        return copy;
    }
    cJSON *required = json_list(root, "extensionsRequired");
    const cJSON *name = NULL;
    cJSON_ArrayForEach(name, required) {
        if (cJSON_IsString(name) && strcmp(name->valuestring, packing->string) == 0) {
            return copy;
        }
    }
    cJSON_AddItemToArray(required, cJSON_CreateString(packing->string));
    return copy;
}

/* `slice` is a view, its meshopt extension, or NULL. */
static void redirect(const Gltf *gltf, const cJSON *slice, const Destination *destinations) {
    int buffer = index_below(member(slice, "buffer"), gltf->buffers.count);
    if (buffer != NONE) {
        uint64_t offset = destinations[buffer].offset + size_member(slice, "byteOffset");
        json_set((cJSON *)slice, "buffer", cJSON_CreateNumber(destinations[buffer].buffer));
        json_set((cJSON *)slice, "byteOffset", cJSON_CreateNumber((double)offset));
    }
}

static void pack_buffers(const Gltf *gltf, Builder *builder) {
    Destination *destinations =
        memory_allocate_array((size_t)gltf->buffers.count, sizeof(Destination));
    cJSON *stand_ins = cJSON_CreateArray();
    for (int i = 0; i < gltf->buffers.count; i++) {
        if (gltf->buffer_bytes[i].data) {
            destinations[i].offset = builder_add_bytes(builder, gltf->buffer_bytes[i]);
        } else {
            cJSON_AddItemToArray(stand_ins, stand_in_for(gltf->buffers.items[i], builder->root));
            destinations[i].buffer = cJSON_GetArraySize(stand_ins);
        }
    }
    for (int i = 0; i < gltf->views.count; i++) {
        redirect(gltf, gltf->views.items[i], destinations);
        redirect(gltf, meshopt_extension(gltf->views.items[i]), destinations);
    }
    json_set(builder->root, "buffers", stand_ins);
    free(destinations);
}

/* NULL if it is no image. */
static const char *media_type_of(BmlBytes bytes) {
    static const struct {
        size_t offset;
        const char *signature, *type;
    } types[] = {
        {1, "PNG", "image/png"},  {0, "\xFF\xD8", "image/jpeg"}, {8, "WEBP", "image/webp"},
        {1, "KTX", "image/ktx2"}, {4, "ftypavi", "image/avif"},
    };
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        size_t length = strlen(types[i].signature);
        if (bytes.length >= types[i].offset + length &&
            memcmp(bytes.data + types[i].offset, types[i].signature, length) == 0) {
            return types[i].type;
        }
    }
    return NULL;
}

/* An image that cannot be had keeps its URI. Loading the avatar has warned of it. */
static void pack_image(cJSON *image, const BmlAvatarFiles *files, Builder *builder) {
    const char *uri = text_member(image, "uri");
    if (!uri) {
        return;
    }
    BmlBytes decoded = uri_is_data(uri) ? uri_decode_data(uri) : (BmlBytes){0};
    char *path = uri_to_path(uri);
    BmlBytes bytes = path && files->fetch ? files->fetch(files->context, path) : decoded;
    const char *type = media_type_of(bytes);
    if (type) {
        cJSON_DeleteItemFromObjectCaseSensitive(image, "uri");
        json_set(image, "mimeType", cJSON_CreateString(type));
        json_set(image, "bufferView", cJSON_CreateNumber(builder_add_view(builder, bytes)));
    }
    free(path);
    free((char *)decoded.data);
}

void model_pack(const Gltf *gltf, const BmlAvatarFiles *files, Builder *builder) {
    pack_buffers(gltf, builder);
    for (int i = 0; i < gltf->images.count; i++) {
        pack_image((cJSON *)gltf->images.items[i], files, builder);
    }
}
