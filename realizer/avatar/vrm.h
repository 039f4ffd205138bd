/* The bone map, expressions and lookAt of a VRM 0.x or 1.0, all in 1.0's terms. */
#pragma once

#include "realizer/avatar/face_mapper.h"

typedef struct {
    const cJSON *json; /* the extension; NULL if the file is not a VRM */
    bool is_v0;
} Vrm;

Vrm vrm_find(const Gltf *gltf);

/* Sets the joints that the bone map names. Returns false if it names none, or if the file fails. */
bool vrm_read_bones(Vrm vrm, Skeleton *skeleton);

/* Adds each expression that moves a morph target or changes a material, and sets the lookAt.
 * Without one, the eyes turn by the angle of the gaze. */
void vrm_read_face(Vrm vrm, const Scene *scene, FaceMapper *mapper);
