/* All of a scene's triangles, skinned in the skeleton's present pose, and rays cast at them. */
#pragma once

#include "realizer/avatar/face_mapper.h"

/* Larger coordinates and weights are not used, so that their products stay finite. */
#define LARGEST_MESH_VALUE 1e9F

/* In place of a joint, for a vertex that is no part of the body. */
enum { PROP_JOINT = JOINT_COUNT };

typedef struct {
    Vector point;
    Vector unskinned; /* in its own mesh's axes and units */
    int joint;        /* with the largest skin weight, or NONE */
    bool is_skinned;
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
    const Skeleton *skeleton;
    const FaceMapper *mapper;
    ARRAY(Vertex) vertices;
    ARRAY(IndexedTriangle) triangles;
    ARRAY(Primitive) primitives;
    NodeSkin *skins; /* for each node; the document owns them */
    int island_count;
    bool has_more_weights;          /* than the four for each vertex that are read */
    const char *unreadable_because; /* NULL, or why the mesh is empty */
} Mesh;

/* Morph targets have their default weights, except those that `mapper` drives, which are 0. Clear
 * the mesh even if the file fails. */
Mesh mesh_read(const Skeleton *skeleton, const FaceMapper *mapper);
void mesh_clear(Mesh *mesh);

/* As mesh_read, but not taken from the document's budget, since the mesh will be read again. */
Mesh mesh_preview(const Skeleton *skeleton, const FaceMapper *mapper);

Box mesh_bounds(const Mesh *mesh);

/* Sets each vertex's island. Islands tell hair and glasses from skin, whatever their names.
 * Vertices at one position count as connected, since exporters split a surface at UV seams. */
void mesh_find_islands(Mesh *mesh);

/* ---- Morph targets ---- */

typedef struct {
    uint32_t vertex;
    Vector by; /* in its own mesh's axes and units */
} VertexOffset;

/* Of the vertices that move. One may be listed twice. The owner frees the items. */
typedef ARRAY(VertexOffset) VertexOffsets;

/* For one of the mapper's targets, and for all that a control drives. They are incomplete once the
 * document's budget is used up. */
VertexOffsets mesh_target_offsets(const Mesh *mesh, int target);
VertexOffsets mesh_control_offsets(const Mesh *mesh, int control);

/* ---- Rays ---- */

typedef struct {
    Vector corners[3];
    int island;
} Triangle;

/* The owner frees the items. */
typedef ARRAY(Triangle) Triangles;

/* A bit for each joint, one for NONE, and one for PROP_JOINT. */
typedef uint64_t JointSet;

static inline JointSet joint_set(int first, int count) {
    return ((UINT64_C(1) << count) - 1) << (first + 1);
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

/* Distances along a ray; 0 if it hits nothing. */
typedef struct {
    float nearest, farthest;
} Hits;

Hits triangles_hit(const Triangles *triangles, Ray ray);
