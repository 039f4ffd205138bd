/* All of a scene's triangles where its skeleton now holds them, each with the joint that it
 * follows. */
#pragma once

#include "realizer/avatar/face/wiring.h"

typedef struct {
    Vector point;
    int joint; /* the one that moves it most, or NONE */
    int shell; /* the same for all vertices that are joined by triangles, or lie on each other */
} Vertex;

typedef struct {
    uint32_t corners[3];
} Triangle;

/* The vertices of one primitive. */
typedef struct {
    int mesh;
    const cJSON *json;
    size_t first, count;
} Patch;

typedef struct {
    ARRAY(Vertex) vertices;
    ARRAY(Triangle) triangles;
    ARRAY(Patch) patches;
    int shell_count;
    const char *excuse; /* why some of it could not be read, and so none was; or NULL */
} Mesh;

/* Morph targets have their default weights, but for those that `wiring` drives, which rest at 0.
 * Clear the mesh even if the file fails. */
Mesh mesh_read(Gltf *gltf, const Skeleton *skeleton, const Wiring *wiring);
void mesh_clear(Mesh *mesh);

Box mesh_bounds(const Mesh *mesh);

/* Moves each point to point * factor + shift. */
void mesh_place(Mesh *mesh, float factor, Vector shift);

/* Numbers the shells (shells.c). */
void mesh_find_shells(Mesh *mesh);
