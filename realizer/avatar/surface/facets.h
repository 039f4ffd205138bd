/* Some of a mesh's triangles, gathered so that rays can be cast at them. */
#pragma once

#include "realizer/avatar/surface/mesh.h"

typedef struct {
    Vector corners[3];
    int shell;
} Facet;

/* The owner frees the items. */
typedef ARRAY(Facet) Facets;

/* A bit for each joint, and one for NONE. */
typedef uint64_t JointSet;

static inline JointSet joint_set(int first, int count) {
    return ((UINT64_C(1) << count) - 1) << (first + 1);
}

static inline bool joint_set_has(JointSet set, int joint) {
    return set & joint_set(joint, 1);
}

/* The triangles with a corner that follows one of `joints`. */
Facets facets_of_joints(const Mesh *mesh, JointSet joints);

Box facets_bounds(const Facets *facets);

/* `direction` is a unit vector. */
typedef struct {
    Vector origin, direction;
} Ray;

/* How far along the ray it meets the facet, from either side; 0 if it does not. */
float facet_distance(const Facet *facet, Ray ray);

/* The least and the greatest of those distances; 0 if it meets none. */
float facets_nearest(const Facets *facets, Ray ray);
float facets_farthest(const Facets *facets, Ray ray);
