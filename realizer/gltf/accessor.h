/* An accessor's values as floats, however they are stored. */
#pragma once

#include "realizer/gltf/document.h"

typedef struct {
    float *values; /* all finite; the caller frees them */
    size_t count;  /* of elements */
} AccessorValues;

/* Reads the accessor that `object[key]` names, whose elements must have `width` numbers: 1, 3, 4
 * or 16. `path` is the object's. The values are NULL if the key is absent, the file has failed, the
 * budget is used up, or the data is in a newer meshopt format. */
AccessorValues accessor_read(Gltf *gltf, const cJSON *object, const Path *path, const char *key,
                             int width);
