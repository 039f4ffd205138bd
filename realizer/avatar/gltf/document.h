/* A glTF 2.0 file: its JSON, with the top-level arrays indexed, and the bytes of its buffers.
 * Nothing in it is trusted. The first fault found is the file's one error. */
#pragma once

#include "base/report.h"

#include <cJSON.h>

typedef struct {
    const char *name;
    const cJSON **items;
    int count;
} List;

/* A file beside the model, and how much of it the model is made of. */
typedef struct {
    char *path;
    size_t length;
} Resource;

typedef ARRAY(Resource) GltfResources;

void gltf_resources_clear(GltfResources *resources);

typedef struct {
    cJSON *root;
    Report *report;
    bool has_failed;
    List scenes, nodes, skins, meshes, accessors, views, buffers, images;
    BmlBytes *buffer_bytes; /* empty for a buffer that only stands in for compressed data */
    BmlBytes *view_bytes;   /* filled in on first use */
    ARRAY(char *) decoded;  /* whichever of those bytes are not the caller's */
    GltfResources resources;
    size_t effort_left; /* a few bytes of JSON can ask for gigabytes of geometry */
} Gltf;

/* `files` must outlive the document. Close it even if this returns false. */
bool gltf_open(Gltf *gltf, const BmlAvatarFiles *files, Report *report);
void gltf_close(Gltf *gltf);

/* Replaces any warnings with an error at `path`, unless there is one already. Returns false. */
bool gltf_fail(Gltf *gltf, const Path *path, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#define PATH_OF(list, index) PATH_INDEX(PATH_KEY(NULL, (list).name), (size_t)(index))

/* Counts `amount` values against the limit. Returns false, and goes on doing so, once past it. */
bool gltf_spend(Gltf *gltf, size_t amount);

/* ---- JSON. Each of these takes NULL, or a value of the wrong type, for an absent one. ---- */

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

/* Reads `object[key]` as an index into `list`: NONE if it is absent, and a failure if it is there
 * and names nothing. `path` is the object's. */
int gltf_reference(Gltf *gltf, const cJSON *object, const Path *path, const char *key,
                   const List *list);
