/* The node hierarchy of a file's default scene, with each node's transform. */
#pragma once

#include "base/math/geometry.h"
#include "realizer/gltf/document.h"

#include <cglm/struct/mat4.h>

typedef mat4s Matrix;

/* Translation, rotation and scale. */
typedef struct {
    Vector position;
    Rotation rotation;
    Vector size;
} Trs;

Matrix trs_to_matrix(Trs trs);

/* `size` is the matrix's scale, and its signs say which axes are mirrored. */
Trs trs_from_matrix(Matrix matrix, Vector size);

typedef struct {
    const char *name;       /* borrowed; NULL if it has none */
    int parent, mesh, skin; /* or NONE */
    int depth;              /* 1 for a root */
    int begin, end;         /* the range of `order` that holds the node and its descendants */
    bool is_skin_joint;
    Trs in_file; /* its local transform; changes to the scene leave this alone */
    Matrix world;
    Rotation parent_rotation, world_rotation; /* in world space, without the node's own scale */
} Node;

typedef ARRAY(BmlReparenting) Reparentings;

typedef struct {
    Gltf *gltf;
    Node *nodes; /* indexed as in the file */
    int count;
    ARRAY(int) order;          /* the scene's nodes, depth first */
    Reparentings reparentings; /* how the tree differs from the file's */
} Scene;

/* Clear the scene even if this returns false. */
bool scene_read(Gltf *gltf, Scene *scene);
void scene_clear(Scene *scene);

/* False for NONE, and for a node of the file that is not in the scene. */
static inline bool scene_has(const Scene *scene, int node) {
    return node >= 0 && node < scene->count && scene->nodes[node].end > 0;
}

/* In world space. */
static inline Vector scene_position(const Scene *scene, int node) {
    return glms_vec3(scene->nodes[node].world.col[3]);
}

/* Whether `node` is a descendant of `ancestor`. */
static inline bool scene_is_under(const Scene *scene, int node, int ancestor) {
    const Node *above = &scene->nodes[ancestor];
    return scene->nodes[node].begin > above->begin && scene->nodes[node].begin < above->end;
}

/* NONE if it has no child. */
int scene_first_child(const Scene *scene, int node);

/* Gives a node another parent, and keeps its world transform. Returns false, and does nothing, if
 * that would make a cycle or need a shear. */
bool scene_reparent(Scene *scene, int node, int parent);

/* Rotates a node and its descendants about the node's origin. `turn` is in world space. */
void scene_rotate_node(Scene *scene, int node, Rotation turn);

/* Scales the whole scene, then rotates it, then translates it. */
void scene_transform(Scene *scene, float factor, Rotation turn, Vector shift);
