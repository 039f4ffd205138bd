/* The bone map, expressions and lookAt of a VRM 0.x or 1.0, all in 1.0's terms. */
#pragma once

#include "realizer/avatar/face/mapper.h"

typedef struct {
    const cJSON *json; /* the extension; NULL if the file is not a VRM */
    bool is_v0;
} Vrm;

Vrm vrm_find(const Gltf *gltf);

/* Sets the joints that the bone map names. Returns false if it names none, or if the file fails. */
bool vrm_read_bones(Vrm vrm, Gltf *gltf, Skeleton *skeleton);

/* Adds each expression that moves a morph target or changes a material. */
void vrm_read_expressions(Vrm vrm, const Gltf *gltf, const Scene *scene, FaceTargets *targets);

/* Without a lookAt, the eyes turn by the angle of the gaze. */
LookAt vrm_read_look_at(Vrm vrm);
