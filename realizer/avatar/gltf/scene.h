/* The tree of nodes in a file's default scene, and where each of them is. */
#pragma once

#include "base/math/geometry.h"
#include "realizer/avatar/gltf/document.h"

#include <cglm/struct/mat4.h>

typedef mat4s Matrix;

typedef struct {
    const char *name;       /* borrowed; NULL if it has none */
    int parent, mesh, skin; /* or NONE */
    int depth;
    int place, end; /* its span in `order`: itself, then all that is under it */
    bool is_skin_joint;
    Matrix world;

    /* The world's rotations of its parent, and of itself before its own scale. */
    Rotation outer, inner;
} Node;

typedef ARRAY(BmlReparenting) Reparentings;

typedef struct {
    Node *nodes; /* as the file numbers them; `end` is 0 for one outside the scene */
    int count;
    ARRAY(int) order;          /* the scene's nodes, depth first */
    Reparentings reparentings; /* how the tree differs from the file's */
} Scene;

/* Clear the scene even if this returns false. */
bool scene_read(Gltf *gltf, Scene *scene);
void scene_clear(Scene *scene);

static inline Vector scene_position(const Scene *scene, int node) {
    return glms_vec3(scene->nodes[node].world.col[3]);
}

/* Whether `node` is somewhere under `ancestor`. */
static inline bool scene_is_under(const Scene *scene, int node, int ancestor) {
    const Node *above = &scene->nodes[ancestor];
    return scene->nodes[node].place > above->place && scene->nodes[node].place < above->end;
}

/* NONE if it has no child. */
int scene_first_child(const Scene *scene, int node);

/* Hangs a node from another, and leaves it where it is. Returns false, and does nothing, if that
 * would make a loop or need a shear. */
bool scene_reparent(Scene *scene, int node, int parent);

/* Turns a node and all under it about the node's own origin. `turn` is in the world's axes. */
void scene_turn_node(Scene *scene, int node, Rotation turn);

/* Moves everything: scales, rotates, then translates. */
void scene_place(Scene *scene, float factor, Rotation turn, Vector shift);
