/* Telling a GLB from glTF's JSON, and both from the other files that people mistake for them. */
#pragma once

#include "realizer/avatar/gltf/document.h"

/* Both point into the file. */
typedef struct {
    BmlBytes json, binary;
} Container;

bool container_split(Gltf *gltf, BmlBytes file, Container *container);
