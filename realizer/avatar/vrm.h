/* What a VRM 0.x or 1.0 says of itself, in 1.0's terms. */
#pragma once

#include "realizer/avatar/face/targets.h"
#include "realizer/avatar/skeleton/skeleton.h"

typedef struct {
    const cJSON *json; /* the extension; NULL if the file is not a VRM */
    bool is_old;       /* 0.x */
} Vrm;

Vrm vrm_find(const Gltf *gltf);

/* Sets the joints that its map names. Returns false if it names none, or if the file fails. */
bool vrm_read_bones(Vrm vrm, Gltf *gltf, Skeleton *skeleton);

/* Adds those expressions that do something. */
void vrm_read_expressions(Vrm vrm, const Gltf *gltf, const Scene *scene, MorphTargets *targets);

typedef struct {
    bool by_expression;
    GazeRange ranges[LOOK_COUNT]; /* their outputs are radians, or weights if by expression */
} LookAt;

/* For a file that has no say in it, the eyes turn by just the angle of the gaze. */
LookAt vrm_read_look_at(Vrm vrm);
