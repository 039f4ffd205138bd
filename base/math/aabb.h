/* Boxes for ruling out a collision cheaply. Here the slots of a Wide are x, y and z, and one spare.
 */
#pragma once

#include "base/math/simd_geometry.h"

/* Its sides lie along the axes. */
typedef struct {
    SimdFloat low, high;
} Aabb;

#define EMPTY_AABB ((Aabb){simd_splat(INFINITY), simd_splat(-INFINITY)})

static inline SimdFloat coordinates_of(Vector vector) {
    return (SimdFloat){vector.x, vector.y, vector.z, 0};
}

static inline Aabb aabb_around(Vector point, float radius) {
    return (Aabb){coordinates_of(point) - radius, coordinates_of(point) + radius};
}

static inline Aabb aabb_joined(Aabb a, Aabb b) {
    return (Aabb){simd_minimum(a.low, b.low), simd_maximum(a.high, b.high)};
}

static inline Aabb aabb_grown(Aabb aabb, float margin) {
    return (Aabb){aabb.low - margin, aabb.high + margin};
}

static inline Aabb mirrored_aabb(Aabb aabb) {
    return (Aabb){{-aabb.high[0], aabb.low[1], aabb.low[2]},
                  {-aabb.low[0], aabb.high[1], aabb.high[2]}};
}

static inline bool aabbs_meet(Aabb a, Aabb b) {
    const unsigned axes = 7;
    return (mask_bits((a.low <= b.high) & (b.low <= a.high)) & axes) == axes;
}

/* A Carriage as a matrix, which is the quicker form for carrying much. */
typedef struct {
    SimdFloat x_axis, y_axis, z_axis, shift;
} Affine;

static inline Affine affine_of(Transform transform) {
    Rotation q = transform.turn;
    SimdFloat axis = {q.x, q.y, q.z, 0};
    SimdFloat twice = axis + axis;
    SimdFloat skew = twice * q.w;
    float diagonal = 2 * q.w * q.w - 1;
    return (Affine){twice * q.x + (SimdFloat){diagonal, skew[2], -skew[1]},
                    twice * q.y + (SimdFloat){-skew[2], diagonal, skew[0]},
                    twice * q.z + (SimdFloat){skew[1], -skew[0], diagonal},
                    coordinates_of(transform.shift)};
}

/* The box round a carried box. */
static inline Aabb transform_aabb(const Affine *basis, Aabb aabb) {
    SimdFloat centre = (aabb.low + aabb.high) / 2;
    SimdFloat half = (aabb.high - aabb.low) / 2;
    centre = (basis->shift + basis->x_axis * centre[0]) +
             (basis->y_axis * centre[1] + basis->z_axis * centre[2]);
    half = simd_abs(basis->x_axis) * half[0] + simd_abs(basis->y_axis) * half[1] +
           simd_abs(basis->z_axis) * half[2];
    return (Aabb){centre - half, centre + half};
}

static inline SimdVector transform_points(const Affine *basis, SimdVector points) {
    SimdFloat transform_point[3];
    for (int i = 0; i < 3; i++) {
        transform_point[i] = (basis->shift[i] + basis->x_axis[i] * points.x) +
                             (basis->y_axis[i] * points.y + basis->z_axis[i] * points.z);
    }
    return (SimdVector){transform_point[0], transform_point[1], transform_point[2]};
}

/* ---- Four balls at once ---- */

typedef struct {
    SimdVector centre;
    SimdFloat radius;
} Spheres;

static inline SimdMask spheres_meet_aabb(const Spheres *spheres, Aabb aabb) {
    const SimdVector *centre = &spheres->centre;
    SimdFloat radius = spheres->radius;
    return (centre->x + radius >= aabb.low[0]) & (centre->x - radius <= aabb.high[0]) &
           (centre->y + radius >= aabb.low[1]) & (centre->y - radius <= aabb.high[1]) &
           (centre->z + radius >= aabb.low[2]) & (centre->z - radius <= aabb.high[2]);
}

static inline Aabb aabb_of_spheres(const Spheres *rows, int count) {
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
