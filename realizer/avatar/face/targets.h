/* The targets that can move an avatar's face: its morph targets, grouped by name across the meshes,
 * and its VRM expressions. */
#pragma once

#include "realizer/avatar/names/words.h"
#include "realizer/face/face_map.h"
#include "realizer/gltf/scene.h"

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
    bool has_unnamed;      /* some mesh has morph targets without names */
} FaceTargets;

FaceTargets face_targets_read(const Gltf *gltf, const Scene *scene);
void face_targets_clear(FaceTargets *targets);

/* Takes over the expression's morphs. The expression replaces a morph target of the same name. */
void face_targets_add_expression(FaceTargets *targets, FaceTarget expression);

/* An index into `all`, or NONE. */
int face_targets_find(const FaceTargets *targets, const char *name);
