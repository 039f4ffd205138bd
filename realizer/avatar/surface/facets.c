#include "realizer/avatar/surface/facets.h"

/* Models are symmetrical, so rays run along their edges. This keeps them from slipping between. */
static const float edge_slack = 1e-4F;

Facets facets_of_joints(const Mesh *mesh, JointSet joints) {
    Facets facets = {0};
    ARRAY_FOREACH(triangle, mesh->triangles) {
        Facet facet;
        bool is_wanted = false;
        for (int corner = 0; corner < 3; corner++) {
            const Vertex *vertex = &mesh->vertices.items[triangle->corners[corner]];
            is_wanted |= joint_set_has(joints, vertex->joint);
            facet.corners[corner] = vertex->point;
            facet.shell = vertex->shell;
        }
        if (is_wanted) {
            ARRAY_PUSH(facets, facet);
        }
    }
    return facets;
}

Box facets_bounds(const Facets *facets) {
    Box box = EMPTY_BOX;
    ARRAY_FOREACH(facet, *facets) {
        box = box_with(box_with(box_with(box, facet->corners[0]), facet->corners[1]),
                       facet->corners[2]);
    }
    return box;
}

/* Möller and Trumbore (1997). A facet that lies along the ray gives NaN, which fails each test. */
float facet_distance(const Facet *facet, Ray ray) {
    Vector first = subtract(facet->corners[1], facet->corners[0]);
    Vector second = subtract(facet->corners[2], facet->corners[0]);
    Vector offset = subtract(ray.origin, facet->corners[0]);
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

float facets_nearest(const Facets *facets, Ray ray) {
    float nearest = 0;
    ARRAY_FOREACH(facet, *facets) {
        float distance = facet_distance(facet, ray);
        nearest = distance > 0 && (nearest == 0 || distance < nearest) ? distance : nearest;
    }
    return nearest;
}

float facets_farthest(const Facets *facets, Ray ray) {
    float farthest = 0;
    ARRAY_FOREACH(facet, *facets) {
        float distance = facet_distance(facet, ray);
        farthest = distance > farthest ? distance : farthest;
    }
    return farthest;
}
