/* A glTF 2.0 file: its JSON, with the top-level arrays indexed, and the bytes of its buffers.
 * The file is untrusted. The first fault found is its only error. */
#pragma once

#include "base/pool.h"
#include "base/report.h"

#include <cJSON.h>

/* One of the top-level arrays, such as "nodes". */
typedef struct {
    const char *name;
    const cJSON **items;
    int count;
} GltfList;

/* A buffer or an image that the glTF keeps at a URI. */
typedef struct {
    const char *path; /* relative to the model's folder; NULL for a data URI */
    BmlBytes bytes;
} GltfFile;

typedef struct {
    const BmlAvatarFiles *files;
    cJSON *root;
    Report *report;
    bool has_failed;
    GltfList scenes, nodes, skins, meshes, accessors, views, buffers, images;
    BmlBytes binary_chunk;          /* of a GLB */
    BmlBytes *buffer_bytes;         /* empty for meshopt's fallback buffers */
    BmlBytes *view_bytes;           /* filled in on first use */
    ARRAY(GltfFile) external_files; /* each cut to the length that the model uses */
    size_t budget; /* values that may still be read: a few bytes of JSON can ask for gigabytes */
    Pool pool;
} Gltf;

/* `files` must outlive the document. Close the document even if this returns false. */
bool gltf_open(Gltf *gltf, const BmlAvatarFiles *files, Report *report);
void gltf_close(Gltf *gltf);

/* Replaces any warnings with an error at `path`, unless there is one already. Returns false. */
bool gltf_fail(Gltf *gltf, const Path *path, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#define PATH_OF(list, index) PATH_INDEX(PATH_KEY(NULL, (list).name), (size_t)(index))

/* Takes `amount` values from the budget. Returns false once the budget is used up. */
bool gltf_spend(Gltf *gltf, size_t amount);

/* Zeroed memory that lasts until the document is closed. */
void *gltf_allocate(Gltf *gltf, int count, size_t item_size);

/* Returns NULL, or why the file cannot be used, as the rest of a sentence that begins with the URI.
 * The file lasts until the document is closed. */
const char *gltf_fetch(Gltf *gltf, const char *uri, GltfFile *file);

/* By the bytes' signature. NULL unless they are a PNG, JPEG, WebP, KTX2 or AVIF image. */
const char *image_media_type(BmlBytes bytes);

/* A buffer view's bytes, decompressed. The document owns them. Their data is NULL if the file
 * fails, if the view is over the budget, or if it is in a newer meshopt format. */
BmlBytes view_read(Gltf *gltf, int index);

typedef struct {
    float *values; /* all finite; the caller frees them */
    size_t count;  /* of elements */
} AccessorValues;

/* Reads the accessor that `object[key]` names, whose elements must have `width` numbers: 1, 3, 4
 * or 16. `path` is the object's. The values are NULL if the key is absent, the file has failed, the
 * budget is used up, or the data is in a newer meshopt format. */
AccessorValues accessor_read(Gltf *gltf, const cJSON *object, const Path *path, const char *key,
                             int width);

/* ---- JSON. NULL, or a value of the wrong type, counts as absent. ---- */

static inline const cJSON *member(const cJSON *object, const char *key) {
    return cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, key) : NULL;
}

static inline const char *text_member(const cJSON *object, const char *key) {
    return cJSON_GetStringValue(member(object, key));
}

bool member_is(const cJSON *object, const char *key, const char *text);

/* A finite number, or else `fallback`. */
float number_member(const cJSON *object, const char *key, float fallback);

/* A count of bytes or items. Absent is 0, and anything invalid is too large to fit anywhere. */
uint64_t size_member(const cJSON *object, const char *key);

/* The value as an index below `count`, or NONE. */
int index_below(const cJSON *value, int count);

/* Reads `object[key]` as an index into `list`. Returns NONE if the key is absent; a bad index also
 * fails the file. `path` is the object's. */
int gltf_reference(Gltf *gltf, const cJSON *object, const Path *path, const char *key,
                   const GltfList *list);

/* The meshopt extension of a buffer or a view, or NULL. */
const cJSON *meshopt_extension(const cJSON *object);

int morph_count_of(const cJSON *mesh);

/* The names of the mesh's first `count` morph targets, with NULL for one that has none. The
 * document owns them. */
const char **morph_names_of(Gltf *gltf, int mesh, int count);
