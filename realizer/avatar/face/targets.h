/* All that can move an avatar's face: its morph targets, gathered by name across the meshes, and
 * its VRM expressions. */
#pragma once

#include "realizer/avatar/gltf/scene.h"
#include "realizer/avatar/names.h"
#include "realizer/face/face_map.h"

typedef ARRAY(BmlMorph) Morphs;

typedef struct {
    const char *name;       /* borrowed from the document */
    const char *expression; /* its VRM 1.0 name, or NULL for a morph target */
    Name words;
    Morphs morphs;
    WeightRules rules;
} FaceTarget;

typedef struct {
    ARRAY(FaceTarget) all; /* no two have the same name */
    int *counts;           /* of morph targets, for each mesh; 0 for one outside the scene */
    bool has_unnamed;
} MorphTargets;

MorphTargets targets_read(const Gltf *gltf, const Scene *scene);
void morph_targets_clear(MorphTargets *targets);

/* Takes over its morphs. It displaces a morph target of the same name. */
void targets_add_expression(MorphTargets *targets, FaceTarget expression);

/* An index into `all`, or NONE. */
int morph_targets_find(const MorphTargets *targets, const char *name);
