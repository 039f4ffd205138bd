/* An accessor's values as floats, however they are stored. */
#pragma once

#include "realizer/avatar/gltf/document.h"

typedef struct {
    float *values; /* all finite; the caller frees them */
    size_t count;  /* of elements */
} Values;

/* Reads the accessor that `object[key]` names, whose elements must have `width` numbers: 1, 3, 4
 * or 16. `path` is the object's. The values are NULL if it names none, if the file has failed, or
 * if they cannot be read (see view_read). */
Values accessor_read(Gltf *gltf, const cJSON *object, const Path *path, const char *key, int width);
