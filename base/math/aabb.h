/* Axis-aligned bounding boxes, which rule out most collisions cheaply. In this file the lanes of a
 * lone SimdFloat are x, y and z, and the fourth is unused. */
#pragma once

#include "base/math/simd_geometry.h"

#include <assert.h>

typedef struct {
    SimdFloat low, high;
} Aabb;

static inline SimdFloat xyz_lanes(Vector vector) {
    return (SimdFloat){vector.x, vector.y, vector.z, 0};
}

static inline Aabb aabb_around(Vector point, float radius) {
    return (Aabb){xyz_lanes(point) - radius, xyz_lanes(point) + radius};
}

static inline Aabb aabb_union(Aabb a, Aabb b) {
    return (Aabb){simd_minimum(a.low, b.low), simd_maximum(a.high, b.high)};
}

static inline Aabb aabb_grown(Aabb aabb, float margin) {
    return (Aabb){aabb.low - margin, aabb.high + margin};
}

static inline Aabb mirrored_aabb(Aabb aabb) {
    return (Aabb){{-aabb.high[0], aabb.low[1], aabb.low[2]},
                  {-aabb.low[0], aabb.high[1], aabb.high[2]}};
}

static inline bool aabbs_overlap(Aabb a, Aabb b) {
    const unsigned axes = 7;
    return (mask_bits((a.low <= b.high) & (b.low <= a.high)) & axes) == axes;
}

/* A Transform as a matrix, which is quicker for transforming many points. */
typedef struct {
    SimdFloat x_axis, y_axis, z_axis, translation;
} Affine;

static inline Affine affine_of(Transform transform) {
    Rotation q = transform.rotation;
    SimdFloat axis = {q.x, q.y, q.z, 0};
    SimdFloat twice = axis + axis;
    SimdFloat skew = twice * q.w;
    float diagonal = 2 * q.w * q.w - 1;
    return (Affine){twice * q.x + (SimdFloat){diagonal, skew[2], -skew[1]},
                    twice * q.y + (SimdFloat){-skew[2], diagonal, skew[0]},
                    twice * q.z + (SimdFloat){skew[1], -skew[0], diagonal},
                    xyz_lanes(transform.translation)};
}

/* The smallest Aabb that holds the transformed box. */
static inline Aabb transform_aabb(const Affine *affine, Aabb aabb) {
    SimdFloat centre = (aabb.low + aabb.high) / 2;
    SimdFloat half = (aabb.high - aabb.low) / 2;
    centre = (affine->translation + affine->x_axis * centre[0]) +
             (affine->y_axis * centre[1] + affine->z_axis * centre[2]);
    half = simd_abs(affine->x_axis) * half[0] + simd_abs(affine->y_axis) * half[1] +
           simd_abs(affine->z_axis) * half[2];
    return (Aabb){centre - half, centre + half};
}

static inline SimdVector transform_points(const Affine *affine, SimdVector points) {
    SimdFloat out[3];
    for (int i = 0; i < 3; i++) {
        out[i] = (affine->translation[i] + affine->x_axis[i] * points.x) +
                 (affine->y_axis[i] * points.y + affine->z_axis[i] * points.z);
    }
    return (SimdVector){out[0], out[1], out[2]};
}

/* Four spheres, one in each lane. */
typedef struct {
    SimdVector centre;
    SimdFloat radius;
} Spheres;

/* Tests each sphere's bounding box, so a sphere just off a corner may pass. */
static inline SimdMask spheres_overlap_aabb(const Spheres *spheres, Aabb aabb) {
    const SimdVector *centre = &spheres->centre;
    SimdFloat radius = spheres->radius;
    return (centre->x + radius >= aabb.low[0]) & (centre->x - radius <= aabb.high[0]) &
           (centre->y + radius >= aabb.low[1]) & (centre->y - radius <= aabb.high[1]) &
           (centre->z + radius >= aabb.low[2]) & (centre->z - radius <= aabb.high[2]);
}

static inline Aabb aabb_of_spheres(const Spheres *rows, int count) {
    assert(count > 0);
    SimdFloat lows[SIMD_LANES] = {simd_splat(INFINITY), simd_splat(INFINITY), simd_splat(INFINITY)};
    SimdFloat highs[SIMD_LANES] = {simd_splat(-INFINITY), simd_splat(-INFINITY),
                                   simd_splat(-INFINITY)};
    for (const Spheres *row = rows; row < rows + count; row++) {
        const SimdFloat centre[] = {row->centre.x, row->centre.y, row->centre.z};
        for (int i = 0; i < 3; i++) {
            lows[i] = simd_minimum(lows[i], centre[i] - row->radius);
            highs[i] = simd_maximum(highs[i], centre[i] + row->radius);
        }
    }
    simd_transpose(lows);
    simd_transpose(highs);
    return (Aabb){simd_minimum(simd_minimum(lows[0], lows[1]), simd_minimum(lows[2], lows[3])),
                  simd_maximum(simd_maximum(highs[0], highs[1]), simd_maximum(highs[2], highs[3]))};
}
