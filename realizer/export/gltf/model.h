/* The steps from an avatar's model to a GLB of a take. Each edits the model's own JSON, which is
 * the builder's root, so that whatever bmld does not understand is kept. */
#pragma once

#include "realizer/avatar/gltf/scene.h"
#include "realizer/export/gltf/animator.h"

/* Moves the buffers and the images into the builder's data. Do it first. */
void model_pack(const Gltf *gltf, const BmlAvatarFiles *files, Builder *builder);

void model_animate_bones(const Gltf *gltf, const Scene *scene, const Take *take,
                         Animator *animator);
void model_animate_morphs(const Gltf *gltf, const Scene *scene, const Take *take,
                          Animator *animator);

/* glTF does not let a node be animated while it has a matrix. */
void model_replace_matrix(cJSON *node);
