/* Which of a model's nodes each of the 55 joints is. */
#pragma once

#include "realizer/avatar/gltf/scene.h"
#include "realizer/rig/joints.h"

typedef struct {
    Scene *scene;
    int nodes[JOINT_COUNT]; /* NONE for a joint that the model lacks */
} Skeleton;

/* With no joints. */
Skeleton skeleton_create(Scene *scene);

static inline bool skeleton_has(const Skeleton *skeleton, int joint) {
    return skeleton->nodes[joint] != NONE;
}

/* The model must have the joint. */
static inline Vector skeleton_position(const Skeleton *skeleton, int joint) {
    return scene_position(skeleton->scene, skeleton->nodes[joint]);
}

/* The nearest joint above `joint` that the model has, or NONE. */
int skeleton_found_parent(const Skeleton *skeleton, int joint);

/* Sets the joints that have no node yet, from the names and the shape of the tree (naming.c). */
void skeleton_find_by_names(Skeleton *skeleton);

/* Takes away, each with a warning, joints that the solvers could not use as they are: those that
 * share a node, hang from the wrong parent, or would make a bone of no length. */
void skeleton_prune(Skeleton *skeleton, Report *report);

/* For each node of the scene, the joint that it moves with, or NONE. The caller frees it. */
int *skeleton_owners(const Skeleton *skeleton);
