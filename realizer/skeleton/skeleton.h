/* Which of a model's nodes each of the 55 humanoid joints is, and how to bring the model to the
 * rig's space: upright, facing +Z, in a T-pose, in metres, on the origin. Warnings go to the
 * document's report. */
#pragma once

#include "realizer/gltf/scene.h"
#include "realizer/rig/rig.h"

#include <assert.h>

/* A cartoon's hand is about as long as its forearm. What reaches farther than this is a prop. */
#define LONGEST_HAND_FOREARMS 1.5F

/* The vertices that a node moves. */
typedef struct {
    float weight; /* the sum of its skin weights, which are 1 for a mesh that it carries rigidly */
    float vertices; /* how many have any */
    Vector moment;  /* the sum of their places in world space, each times its weight */
} NodeSkin;

/* The skin must have some weight. */
static inline Vector skin_centre(NodeSkin skin) {
    return scale(skin.moment, 1 / skin.weight);
}

typedef struct {
    Scene *scene;
    int nodes[JOINT_COUNT]; /* NONE for a joint that the model lacks */
    const NodeSkin *skins;  /* for each node, in the file's rest pose; NULL if they are not known */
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

static inline bool skeleton_has_eyes(const Skeleton *skeleton) {
    return skeleton_has(skeleton, JOINT_LEFT_EYE) || skeleton_has(skeleton, JOINT_RIGHT_EYE);
}

/* The first joint that has this node, or NONE. */
int skeleton_joint_of(const Skeleton *skeleton, int node);

/* Rigify skins the mesh to its DEF- bones, and parents limbs and the face to ORG- bones, which
 * follow the DEF- bones only in Blender. Returns a DEF- node's ORG- twin, or NONE. */
int skeleton_twin_of(const Scene *scene, int node);

/* For each node of the scene, the joint that it moves with, or NONE. The document owns them. */
int *skeleton_node_joints(const Skeleton *skeleton);

/* ---- The steps of an import, in order ---- */

/* Sets the joints that have no node yet, by the skeleton's shape, its names, and its skins if it
 * has them. `usual_forward` is the way that models of the file's format face, in world space. */
void skeleton_search(Skeleton *skeleton, Vector usual_forward);

/* Removes the joints that cannot be used, reparents nodes so that each follows its parent joint,
 * and warns of what still cannot move. */
void skeleton_repair(Skeleton *skeleton);

/* Whether the spine continues the line of the legs, as a quadruped's does not. */
bool skeleton_is_upright(const Skeleton *skeleton);

/* The rotation that stands the model up and faces it to +Z. `usual` is the one that its file format
 * implies, and counts where the bones do not show the facing. */
Rotation skeleton_facing(const Skeleton *skeleton, Rotation usual);

/* Rotates the limbs of an upright, forward-facing model into the T-pose. With `has_tolerance`, a
 * bone that is nearly there is left alone, so that a VRM keeps its own T-pose. */
void skeleton_set_t_pose(const Skeleton *skeleton, bool has_tolerance);

/* A point of the model is at point * factor + shift in the rig's space. */
typedef struct {
    float factor;
    Vector shift; /* metres */
    float size;   /* of the scaled body, relative to an ordinary adult */
} ModelScale;

/* The body's size relative to an ordinary adult, if its unit were the metre, by the longest
 * distance between two joints that it has; 0 if it has no such pair. */
float skeleton_size(const Skeleton *skeleton);

/* `factor` is metres per unit, or 0 to guess it. A skeleton with no size is sized by the mesh's
 * `bounds`, which may be empty, and are those of a head unless `is_whole_body`. */
ModelScale skeleton_find_scale(const Skeleton *skeleton, float factor, Box bounds,
                               bool is_whole_body);

/* Fills in the anatomy's joints, fingertips and finger radius from a skeleton in the rig's space.
 * Missing joints go where they would be in an ordinary adult scaled by `size`. */
void skeleton_fill_missing(const Skeleton *skeleton, float size, Anatomy *anatomy);
