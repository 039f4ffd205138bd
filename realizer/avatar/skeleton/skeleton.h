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

/* The first joint that has this node, or NONE. */
int skeleton_joint_of(const Skeleton *skeleton, int node);

/* Sets the joints that have no node yet, from the names and the shape of the tree (naming.c). */
void skeleton_find_by_names(Skeleton *skeleton);

/* Takes away, each with a warning, joints that the solvers could not use as they are: those that
 * share a node, hang from the wrong parent, or would make a bone of no length. */
void skeleton_prune(Skeleton *skeleton, Report *report);

/* Rigify skins the mesh to its DEF- bones, and hangs limbs and the face from ORG- bones that only
 * Blender keeps in step with them. Returns a DEF- node's ORG- twin, or NONE (hanging.c). */
int skeleton_twin_of(const Scene *scene, int node);

/* Reparents each joint's twin to the joint. Call it before pruning. */
void skeleton_hang_twins(const Skeleton *skeleton);

/* Reparents each joint that the joint before it does not carry, or that another one drags along,
 * and warns of whatever still cannot follow. Call it after pruning. */
void skeleton_hang_joints(const Skeleton *skeleton, Report *report);

/* For each node of the scene, the joint that it moves with, or NONE. The caller frees it. */
int *skeleton_owners(const Skeleton *skeleton);
