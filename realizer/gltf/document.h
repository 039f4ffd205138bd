/* A glTF 2.0 file: its JSON, with the top-level arrays indexed, and the bytes of its buffers.
 * The file is untrusted. The first fault found is its only error. */
#pragma once

#include "base/report.h"
#include "realizer/gltf/uri.h"

#include <cJSON.h>

/* One of the top-level arrays, such as "nodes". */
typedef struct {
    const char *name;
    const cJSON **items;
    int count;
} GltfList;

typedef ARRAY(GltfFile) GltfFiles;

void gltf_files_clear(GltfFiles *files);

typedef struct {
    cJSON *root;
    Report *report;
    bool has_failed;
    GltfList scenes, nodes, skins, meshes, accessors, views, buffers, images;
    BmlBytes *buffer_bytes;   /* empty for meshopt's fallback buffers */
    BmlBytes *view_bytes;     /* filled in on first use */
    ARRAY(char *) decoded;    /* the buffers and views that the document allocated */
    GltfFiles external_files; /* each cut to the length that the model uses */
    size_t budget; /* values that may still be read: a few bytes of JSON can ask for gigabytes */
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
