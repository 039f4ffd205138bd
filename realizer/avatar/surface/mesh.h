/* All of a scene's triangles, skinned in the skeleton's present pose. */
#pragma once

#include "realizer/avatar/face/mapper.h"

typedef struct {
    Vector point;
    int joint;  /* with the largest skin weight, or NONE */
    int island; /* its connected part of the mesh; see mesh_find_islands */
} Vertex;

typedef struct {
    uint32_t corners[3];
} IndexedTriangle;

/* One glTF primitive, and its range of the vertices. */
typedef struct {
    int mesh;
    const cJSON *json;
    size_t first, count;
} Primitive;

typedef struct {
    ARRAY(Vertex) vertices;
    ARRAY(IndexedTriangle) triangles;
    ARRAY(Primitive) primitives;
    int island_count;
    const char *unreadable_because; /* NULL, or why the mesh is empty */
} Mesh;

/* Morph targets have their default weights, except those that `mapper` drives, which are 0. Clear
 * the mesh even if the file fails. */
Mesh mesh_read(Gltf *gltf, const Skeleton *skeleton, const FaceMapper *mapper);
void mesh_clear(Mesh *mesh);

Box mesh_bounds(const Mesh *mesh);

/* Moves each point to point * factor + shift. */
void mesh_place(Mesh *mesh, float factor, Vector shift);

/* Sets each vertex's island. Islands tell hair and glasses from skin, whatever their names.
 * Vertices at one position count as connected, since exporters split a surface along its UV seams.
 */
void mesh_find_islands(Mesh *mesh);
