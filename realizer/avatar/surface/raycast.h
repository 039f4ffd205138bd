/* Casting rays at a subset of a mesh's triangles. */
#pragma once

#include "realizer/avatar/surface/mesh.h"

typedef struct {
    Vector corners[3];
    int island;
} Triangle;

/* The owner frees the items. */
typedef ARRAY(Triangle) Triangles;

/* A bit for each joint, and one for NONE. */
typedef uint64_t JointSet;

static inline JointSet joint_set(int first, int count) {
    return ((UINT64_C(1) << count) - 1) << (first + 1);
}

static inline bool joint_set_has(JointSet set, int joint) {
    return set & joint_set(joint, 1);
}

/* The triangles with a corner that follows one of `joints`. */
Triangles triangles_of_joints(const Mesh *mesh, JointSet joints);

Box triangles_bounds(const Triangles *triangles);

/* `direction` is a unit vector. */
typedef struct {
    Vector origin, direction;
} Ray;

/* The distance along the ray to the triangle, hit from either side; 0 for a miss. */
float triangle_distance(const Triangle *triangle, Ray ray);

/* The distance to the nearest hit, and to the farthest; 0 if there is none. */
float triangles_nearest(const Triangles *triangles, Ray ray);
float triangles_farthest(const Triangles *triangles, Ray ray);
