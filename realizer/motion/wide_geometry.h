/* geometry.h for four vectors or rotations at once. Each coordinate has a Wide to itself, so the
 * formulas are the usual ones, and nothing is shuffled between slots. */
#pragma once

#include "realizer/motion/geometry.h"

typedef struct {
    Wide x, y, z;
} WideVector;

typedef struct {
    Wide x, y, z, w;
} WideRotation;

typedef struct {
    WideRotation turn;
    WideVector shift;
} WideCarriage;

/* ---- To and from slots ---- */

/* See WIDE_OF. */
// NOLINTBEGIN(bugprone-macro-parentheses)
#define WIDE_VECTOR_OF(each, member)                                                               \
    ((WideVector){WIDE_OF(each, member.x), WIDE_OF(each, member.y), WIDE_OF(each, member.z)})
#define WIDE_ROTATION_OF(each, member)                                                             \
    wide_rotation_of((each)[0]->member, (each)[1]->member, (each)[2]->member, (each)[3]->member)
// NOLINTEND(bugprone-macro-parentheses)

static inline WideVector wide_vector(Vector vector) {
    return (WideVector){wide(vector.x), wide(vector.y), wide(vector.z)};
}

static inline WideRotation wide_rotation(Rotation rotation) {
    return (WideRotation){wide(rotation.x), wide(rotation.y), wide(rotation.z), wide(rotation.w)};
}

static inline WideRotation wide_rotation_of(Rotation a, Rotation b, Rotation c, Rotation d) {
    Wide rows[] = {wide_load(a.raw), wide_load(b.raw), wide_load(c.raw), wide_load(d.raw)};
    wide_transpose(rows);
    return (WideRotation){rows[0], rows[1], rows[2], rows[3]};
}

/* Stores the first `count` slots, `stride` rotations apart. */
static inline void store_rotations(Rotation *into, size_t stride, size_t count, WideRotation all) {
    Wide rows[] = {all.x, all.y, all.z, all.w};
    wide_transpose(rows);
    for (size_t slot = 0; slot < count; slot++) {
        wide_store(into[slot * stride].raw, rows[slot]);
    }
}

static inline Vector vector_in(const WideVector *vectors, int slot) {
    return VECTOR(vectors->x[slot], vectors->y[slot], vectors->z[slot]);
}

static inline Rotation rotation_in(const WideRotation *rotations, int slot) {
    return (Rotation){
        {rotations->x[slot], rotations->y[slot], rotations->z[slot], rotations->w[slot]}};
}

static inline Carriage carriage_in(const WideCarriage *carriages, int slot) {
    return (Carriage){rotation_in(&carriages->turn, slot), vector_in(&carriages->shift, slot)};
}

static inline void put_vector(WideVector *vectors, int slot, Vector vector) {
    vectors->x[slot] = vector.x;
    vectors->y[slot] = vector.y;
    vectors->z[slot] = vector.z;
}

/* ---- Vectors ---- */

static inline WideVector wide_add(WideVector a, WideVector b) {
    return (WideVector){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline WideVector wide_subtract(WideVector a, WideVector b) {
    return (WideVector){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline WideVector wide_scale(WideVector vector, Wide factor) {
    return (WideVector){vector.x * factor, vector.y * factor, vector.z * factor};
}

static inline WideVector wide_add_scaled(WideVector base, WideVector step, Wide factor) {
    return wide_add(base, wide_scale(step, factor));
}

static inline Wide wide_dot(WideVector a, WideVector b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline WideVector wide_cross(WideVector a, WideVector b) {
    return (WideVector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline Wide wide_magnitude(WideVector vector) {
    return wide_root(wide_dot(vector, vector));
}

static inline Mask wide_is_nonzero(WideVector vector) {
    return wide_dot(vector, vector) > 0;
}

/* ---- Rotations ---- */

static inline WideVector wide_rotate(WideRotation rotation, WideVector vector) {
    WideVector axis = {rotation.x, rotation.y, rotation.z};
    WideVector aside = wide_cross(axis, wide_add(vector, vector));
    return wide_add(wide_add_scaled(vector, aside, rotation.w), wide_cross(axis, aside));
}

static inline WideVector wide_x_axis(WideRotation q) {
    return (WideVector){1 - 2 * (q.y * q.y + q.z * q.z), 2 * (q.x * q.y + q.z * q.w),
                        2 * (q.x * q.z - q.y * q.w)};
}

static inline WideRotation wide_inverse(WideRotation rotation) {
    return (WideRotation){-rotation.x, -rotation.y, -rotation.z, rotation.w};
}

static inline WideRotation wide_compose(WideRotation a, WideRotation b) {
    return (WideRotation){(a.w * b.x + a.x * b.w) + (a.y * b.z - a.z * b.y),
                          (a.w * b.y + a.y * b.w) + (a.z * b.x - a.x * b.z),
                          (a.w * b.z + a.z * b.w) + (a.x * b.y - a.y * b.x),
                          (a.w * b.w - a.x * b.x) - (a.y * b.y + a.z * b.z)};
}

/* The frame `inner`, as seen from the frame `outer`. */
static inline WideRotation wide_within(WideRotation outer, WideRotation inner) {
    return wide_compose(wide_inverse(outer), inner);
}

/* A frame, turned about one of its own axes. */
static inline WideRotation turned_about_x(WideRotation q, HalfAngle by) {
    return (WideRotation){q.x * by.cosine + q.w * by.sine, q.y * by.cosine + q.z * by.sine,
                          q.z * by.cosine - q.y * by.sine, q.w * by.cosine - q.x * by.sine};
}

static inline WideRotation turned_about_y(WideRotation q, HalfAngle by) {
    return (WideRotation){q.x * by.cosine - q.z * by.sine, q.y * by.cosine + q.w * by.sine,
                          q.z * by.cosine + q.x * by.sine, q.w * by.cosine - q.y * by.sine};
}

static inline WideRotation turned_about_z(WideRotation q, HalfAngle by) {
    return (WideRotation){q.x * by.cosine + q.y * by.sine, q.y * by.cosine - q.x * by.sine,
                          q.z * by.cosine + q.w * by.sine, q.w * by.cosine - q.z * by.sine};
}

/* For turns of little more than half a turn at most. */
static inline WideRotation wide_rotation_from_vector(WideVector turn) {
    HalfAngle half = half_angle_of_square(wide_dot(turn, turn));
    return (WideRotation){turn.x * half.sine, turn.y * half.sine, turn.z * half.sine, half.cosine};
}

/* The shortest turn from one unit vector to another. Opposite vectors get some half turn. */
static inline WideRotation wide_swing(WideVector from, WideVector to) {
    WideVector halfway = wide_add(from, to);
    Mask are_opposite = wide_dot(halfway, halfway) < TINY;
    Mask is_level = wide_absolute(from.y) < 0.9F;
    halfway.x += wide_where(are_opposite & is_level, from.z);
    halfway.y += wide_where(are_opposite & ~is_level, from.z);
    halfway.z -= wide_where(are_opposite, wide_select(is_level, from.x, from.y));
    halfway = wide_scale(halfway, 1 / wide_magnitude(halfway));
    WideVector axis = wide_cross(from, halfway);
    return (WideRotation){axis.x, axis.y, axis.z, wide_dot(from, halfway)};
}

/* Between two directions: 0 to pi. */
static inline Wide wide_angle_from(WideVector a, WideVector b) {
    return wide_atan2(wide_magnitude(wide_cross(a, b)), wide_dot(a, b));
}
