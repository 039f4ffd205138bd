/* The bytes of buffer views, compressed with meshopt or not. */
#pragma once

#include "realizer/avatar/gltf/document.h"

/* The object's meshopt extension, or NULL. */
const cJSON *meshopt_extension(const cJSON *object);

/* The document owns the bytes. Their data is NULL if the file has failed, and also if the view is
 * sound but cannot be read: it is past the limit of effort, or of a newer meshopt format. */
BmlBytes view_read(Gltf *gltf, int index);
