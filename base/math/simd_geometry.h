/* geometry.h for four vectors or rotations at once. Each coordinate has its own SimdFloat (a
 * structure of arrays), so the formulas are the usual ones and nothing moves between lanes. */
#pragma once

#include "base/math/geometry.h"

#include <assert.h>

typedef struct {
    SimdFloat x, y, z;
} SimdVector;

typedef struct {
    SimdFloat x, y, z, w;
} SimdRotation;

/* ---- To and from lanes ---- */

/* See SIMD_GATHER. */
// NOLINTBEGIN(bugprone-macro-parentheses)
#define SIMD_GATHER_VECTORS(each, member)                                                          \
    ((SimdVector){SIMD_GATHER(each, member.x), SIMD_GATHER(each, member.y),                        \
                  SIMD_GATHER(each, member.z)})
#define SIMD_GATHER_ROTATIONS(each, member)                                                        \
    simd_rotation_of((each)[0]->member, (each)[1]->member, (each)[2]->member, (each)[3]->member)
// NOLINTEND(bugprone-macro-parentheses)

static inline SimdVector simd_vector(Vector vector) {
    return (SimdVector){simd_splat(vector.x), simd_splat(vector.y), simd_splat(vector.z)};
}

static inline SimdRotation simd_rotation(Rotation rotation) {
    return (SimdRotation){simd_splat(rotation.x), simd_splat(rotation.y), simd_splat(rotation.z),
                          simd_splat(rotation.w)};
}

static inline SimdRotation simd_rotation_of(Rotation a, Rotation b, Rotation c, Rotation d) {
    SimdFloat rows[] = {simd_load(a.raw), simd_load(b.raw), simd_load(c.raw), simd_load(d.raw)};
    simd_transpose(rows);
    return (SimdRotation){rows[0], rows[1], rows[2], rows[3]};
}

/* Stores the first `count` lanes, `stride` rotations apart. */
static inline void store_rotations(Rotation *into, size_t stride, size_t count, SimdRotation all) {
    assert(count <= SIMD_LANES);
    SimdFloat rows[] = {all.x, all.y, all.z, all.w};
    simd_transpose(rows);
    for (size_t lane = 0; lane < count; lane++) {
        simd_store(into[lane * stride].raw, rows[lane]);
    }
}

static inline Vector lane_vector(const SimdVector *vectors, int lane) {
    assert(lane >= 0 && lane < SIMD_LANES);
    return VECTOR(vectors->x[lane], vectors->y[lane], vectors->z[lane]);
}

static inline Rotation lane_rotation(const SimdRotation *rotations, int lane) {
    assert(lane >= 0 && lane < SIMD_LANES);
    return (Rotation){
        {rotations->x[lane], rotations->y[lane], rotations->z[lane], rotations->w[lane]}};
}

static inline void set_lane_vector(SimdVector *vectors, int lane, Vector vector) {
    assert(lane >= 0 && lane < SIMD_LANES);
    vectors->x[lane] = vector.x;
    vectors->y[lane] = vector.y;
    vectors->z[lane] = vector.z;
}

/* ---- Vectors ---- */

static inline SimdVector simd_add(SimdVector a, SimdVector b) {
    return (SimdVector){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline SimdVector simd_subtract(SimdVector a, SimdVector b) {
    return (SimdVector){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline SimdVector simd_scale(SimdVector vector, SimdFloat factor) {
    return (SimdVector){vector.x * factor, vector.y * factor, vector.z * factor};
}

static inline SimdVector simd_add_scaled(SimdVector base, SimdVector step, SimdFloat factor) {
    return simd_add(base, simd_scale(step, factor));
}

static inline SimdFloat simd_dot(SimdVector a, SimdVector b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline SimdVector simd_cross(SimdVector a, SimdVector b) {
    return (SimdVector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline SimdFloat simd_magnitude(SimdVector vector) {
    return simd_sqrt(simd_dot(vector, vector));
}

static inline SimdMask simd_is_nonzero(SimdVector vector) {
    return simd_dot(vector, vector) > 0;
}

/* ---- Rotations ---- */

static inline SimdVector simd_rotate(SimdRotation rotation, SimdVector vector) {
    SimdVector axis = {rotation.x, rotation.y, rotation.z};
    SimdVector aside = simd_cross(axis, simd_add(vector, vector));
    return simd_add(simd_add_scaled(vector, aside, rotation.w), simd_cross(axis, aside));
}

static inline SimdVector simd_x_axis(SimdRotation q) {
    return (SimdVector){1 - 2 * (q.y * q.y + q.z * q.z), 2 * (q.x * q.y + q.z * q.w),
                        2 * (q.x * q.z - q.y * q.w)};
}

static inline SimdRotation simd_inverse(SimdRotation rotation) {
    return (SimdRotation){-rotation.x, -rotation.y, -rotation.z, rotation.w};
}

static inline SimdRotation simd_compose(SimdRotation a, SimdRotation b) {
    return (SimdRotation){(a.w * b.x + a.x * b.w) + (a.y * b.z - a.z * b.y),
                          (a.w * b.y + a.y * b.w) + (a.z * b.x - a.x * b.z),
                          (a.w * b.z + a.z * b.w) + (a.x * b.y - a.y * b.x),
                          (a.w * b.w - a.x * b.x) - (a.y * b.y + a.z * b.z)};
}

/* `inner` relative to `outer`. Both are given in the same space. */
static inline SimdRotation simd_relative(SimdRotation outer, SimdRotation inner) {
    return simd_compose(simd_inverse(outer), inner);
}

/* These rotate the frame `q` about one of its own axes. */
static inline SimdRotation rotated_about_x(SimdRotation q, HalfAngle by) {
    return (SimdRotation){q.x * by.cosine + q.w * by.sine, q.y * by.cosine + q.z * by.sine,
                          q.z * by.cosine - q.y * by.sine, q.w * by.cosine - q.x * by.sine};
}

static inline SimdRotation rotated_about_y(SimdRotation q, HalfAngle by) {
    return (SimdRotation){q.x * by.cosine - q.z * by.sine, q.y * by.cosine + q.w * by.sine,
                          q.z * by.cosine + q.x * by.sine, q.w * by.cosine - q.y * by.sine};
}

static inline SimdRotation rotated_about_z(SimdRotation q, HalfAngle by) {
    return (SimdRotation){q.x * by.cosine + q.y * by.sine, q.y * by.cosine - q.x * by.sine,
                          q.z * by.cosine + q.w * by.sine, q.w * by.cosine - q.z * by.sine};
}

/* The vector's length must be at most 206 degrees, in radians. */
static inline SimdRotation simd_rotation_from_vector(SimdVector v) {
    HalfAngle half = half_angle_of_square(simd_dot(v, v));
    return (SimdRotation){v.x * half.sine, v.y * half.sine, v.z * half.sine, half.cosine};
}

/* The shortest rotation from one unit vector to another. Opposite vectors get a half turn. */
static inline SimdRotation simd_rotation_between(SimdVector from, SimdVector to) {
    SimdVector halfway = simd_add(from, to);
    SimdMask are_opposite = simd_dot(halfway, halfway) < TINY;
    SimdMask is_level = simd_abs(from.y) < 0.9F;
    halfway.x += simd_where(are_opposite & is_level, from.z);
    halfway.y += simd_where(are_opposite & ~is_level, from.z);
    halfway.z -= simd_where(are_opposite, simd_select(is_level, from.x, from.y));
    halfway = simd_scale(halfway, 1 / simd_magnitude(halfway));
    SimdVector axis = simd_cross(from, halfway);
    return (SimdRotation){axis.x, axis.y, axis.z, simd_dot(from, halfway)};
}

/* The angle between two directions: 0 to pi. */
static inline SimdFloat simd_angle_between(SimdVector a, SimdVector b) {
    return simd_atan2(simd_magnitude(simd_cross(a, b)), simd_dot(a, b));
}
