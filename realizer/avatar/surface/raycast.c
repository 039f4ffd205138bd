#include "realizer/avatar/surface/raycast.h"

/* In barycentric units. Rays in the plane of symmetry run along edges, and must not slip between.
 */
static const float edge_slack = 1e-4F;

Triangles triangles_of_joints(const Mesh *mesh, JointSet joints) {
    Triangles triangles = {0};
    ARRAY_FOREACH(indexed, mesh->triangles) {
        Triangle triangle;
        bool is_wanted = false;
        for (int corner = 0; corner < 3; corner++) {
            const Vertex *vertex = &mesh->vertices.items[indexed->corners[corner]];
            is_wanted |= joint_set_has(joints, vertex->joint);
            triangle.corners[corner] = vertex->point;
            triangle.island = vertex->island;
        }
        if (is_wanted) {
            ARRAY_PUSH(triangles, triangle);
        }
    }
    return triangles;
}

Box triangles_bounds(const Triangles *triangles) {
    Box box = EMPTY_BOX;
    ARRAY_FOREACH(triangle, *triangles) {
        box = box_with(box_with(box_with(box, triangle->corners[0]), triangle->corners[1]),
                       triangle->corners[2]);
    }
    return box;
}

/* Möller and Trumbore (1997). A triangle parallel to the ray gives NaN, which fails each test. */
float triangle_distance(const Triangle *triangle, Ray ray) {
    Vector first = subtract(triangle->corners[1], triangle->corners[0]);
    Vector second = subtract(triangle->corners[2], triangle->corners[0]);
    Vector offset = subtract(ray.origin, triangle->corners[0]);
    Vector normal = cross(ray.direction, second);
    float inverse_area = 1 / dot(first, normal);
    float u = dot(offset, normal) * inverse_area;
    if (!(u >= -edge_slack && u <= 1 + edge_slack)) {
        return 0;
    }
    Vector lever = cross(offset, first);
    float v = dot(ray.direction, lever) * inverse_area;
    return v >= -edge_slack && u + v <= 1 + edge_slack ? fmaxf(dot(second, lever) * inverse_area, 0)
                                                       : 0;
}

float triangles_nearest(const Triangles *triangles, Ray ray) {
    float nearest = 0;
    ARRAY_FOREACH(triangle, *triangles) {
        float distance = triangle_distance(triangle, ray);
        nearest = distance > 0 && (nearest == 0 || distance < nearest) ? distance : nearest;
    }
    return nearest;
}

float triangles_farthest(const Triangles *triangles, Ray ray) {
    float farthest = 0;
    ARRAY_FOREACH(triangle, *triangles) {
        float distance = triangle_distance(triangle, ray);
        farthest = distance > farthest ? distance : farthest;
    }
    return farthest;
}
