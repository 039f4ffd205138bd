/* Which of a model's nodes each of the 55 humanoid joints is. This folder needs only a Scene: no
 * mesh, and no face. */
#pragma once

#include "realizer/gltf/scene.h"
#include "realizer/rig/joints.h"

#include <assert.h>

typedef struct {
    Scene *scene;
    int nodes[JOINT_COUNT]; /* NONE for a joint that the model lacks */
} Skeleton;

/* With no joints. */
Skeleton skeleton_create(Scene *scene);

static inline bool skeleton_has(const Skeleton *skeleton, int joint) {
    return skeleton->nodes[joint] != NONE;
}

/* In world space. */
static inline Vector skeleton_position(const Skeleton *skeleton, int joint) {
    assert(skeleton_has(skeleton, joint));
    return scene_position(skeleton->scene, skeleton->nodes[joint]);
}

/* The nearest joint above `joint` that the model has, or NONE. */
int skeleton_found_parent(const Skeleton *skeleton, int joint);

/* The first joint that has this node, or NONE. */
int skeleton_joint_of(const Skeleton *skeleton, int node);

/* Sets the joints that have no node yet, by the nodes' names and hierarchy (search.c). */
void skeleton_find_by_names(Skeleton *skeleton);

/* Removes, each with a warning, joints that share a node, are under the wrong parent, or would make
 * a bone of no length. */
void skeleton_prune(Skeleton *skeleton, Report *report);

/* Rigify skins the mesh to its DEF- bones, and parents limbs and the face to ORG- bones, which
 * follow the DEF- bones only in Blender. Returns a DEF- node's ORG- twin, or NONE. */
int skeleton_twin_of(const Scene *scene, int node);

/* Reparents each joint's twin to the joint. Call it before pruning. */
void skeleton_reparent_twins(const Skeleton *skeleton);

/* A pose's rotations are local, so the nearest joint above each node must be its parent joint.
 * Riggers get that by constraints, which glTF does not keep. This reparents the nodes where it is
 * not so, and warns of any that it cannot. Call it after pruning. */
void skeleton_reparent_joints(const Skeleton *skeleton, Report *report);

/* For each node of the scene, the joint that it moves with, or NONE. The caller frees it. */
int *skeleton_node_joints(const Skeleton *skeleton);
