/* cglm's vectors and quaternions, with short names for their operations. Rotations must be unit
 * quaternions: unlike cglm, these functions do not normalize them. Space is right-handed, with +X
 * the character's left, +Y up and +Z forward. Lengths are metres and angles radians. */
#pragma once

#include "base/math/simd.h"

#include <cglm/struct/mat3.h>
#include <cglm/struct/quat.h>
#include <cglm/struct/vec3.h>

typedef vec3s Vector;
typedef versors Rotation;

#define VECTOR(x, y, z) ((Vector){{(x), (y), (z)}})
#define X_AXIS VECTOR(1, 0, 0)
#define Y_AXIS VECTOR(0, 1, 0)
#define Z_AXIS VECTOR(0, 0, 1)
#define IDENTITY_ROTATION ((Rotation){{0, 0, 0, 1}})
#define DEGREES(count) ((count) * (GLM_PIf / 180))
#define TINY 1e-6F

static inline Vector add(Vector a, Vector b) {
    return VECTOR(a.x + b.x, a.y + b.y, a.z + b.z);
}

static inline Vector subtract(Vector a, Vector b) {
    return VECTOR(a.x - b.x, a.y - b.y, a.z - b.z);
}

static inline Vector scale(Vector vector, float factor) {
    return VECTOR(vector.x * factor, vector.y * factor, vector.z * factor);
}

static inline float dot(Vector a, Vector b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline Vector cross(Vector a, Vector b) {
    return VECTOR(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

static inline float magnitude(Vector vector) {
    return sqrtf(dot(vector, vector));
}

static inline bool is_nonzero(Vector vector) {
    return dot(vector, vector) > 0;
}

/* Normalizes `vector`. The zero vector stays zero. */
static inline Vector unit(Vector vector) {
    return glms_vec3_normalize(vector);
}

static inline Vector rotate(Rotation rotation, Vector vector) {
    Vector axis = VECTOR(rotation.x, rotation.y, rotation.z);
    Vector aside = cross(axis, add(vector, vector));
    return add(add(vector, scale(aside, rotation.w)), cross(axis, aside));
}

static inline Rotation inverse(Rotation rotation) {
    return (Rotation){{-rotation.x, -rotation.y, -rotation.z, rotation.w}};
}

/* The rotation that does `inner` and then `outer`. */
static inline Rotation compose(Rotation outer, Rotation inner) {
    return glms_quat_mul(outer, inner);
}

/* From x, y, z and w. */
static inline Rotation rotation_from(const float numbers[4]) {
    return (Rotation){{numbers[0], numbers[1], numbers[2], numbers[3]}};
}

/* Tests for the identity exactly, with no tolerance. */
static inline bool rotation_is_identity(Rotation rotation) {
    return rotation.x == 0 && rotation.y == 0 && rotation.z == 0;
}

/* `angle` is anticlockwise, seen from the tip of `axis`. */
static inline Rotation rotation_about(Vector axis, float angle) {
    return glms_quatv(angle, axis);
}

/* Re-expresses `local`, which is given in the axes of `frame`, in the axes of that frame's
 * parent. */
static inline Rotation in_parent_axes(Rotation frame, Rotation local) {
    return compose(compose(frame, local), inverse(frame));
}

static inline Vector add_scaled(Vector base, Vector step, float factor) {
    return add(base, scale(step, factor));
}

static inline Vector midpoint(Vector a, Vector b) {
    return glms_vec3_center(a, b);
}

/* Swaps left and right. */
static inline Vector mirrored(Vector vector) {
    return VECTOR(-vector.x, vector.y, vector.z);
}

static inline Rotation mirrored_rotation(Rotation rotation) {
    return (Rotation){{rotation.x, -rotation.y, -rotation.z, rotation.w}};
}

/* Projects `vector` on the plane whose unit normal is `axis`. */
static inline Vector project_on_plane(Vector vector, Vector axis) {
    return add_scaled(vector, axis, -dot(vector, axis));
}

/* The shortest rotation from one unit vector to another. Unlike cglm's, it has no dead zone near
 * zero, which would show as a tremor. Opposite vectors get a half turn about any perpendicular. */
Rotation rotation_between(Vector from, Vector to);

/* The rotation that takes +X to the unit `x_axis`, and +Y as near to `y_hint` as possible. */
Rotation rotation_from_axes(Vector x_axis, Vector y_hint);

/* A rotation vector is an axis scaled by an angle of at most pi. */
Rotation rotation_from_vector(Vector vector);
Vector rotation_to_vector(Rotation rotation);

/* 0 to pi. */
float angle_between(Rotation a, Rotation b);

/* A rigid transform: a rotation about the origin, and then a translation. */
typedef struct {
    Rotation rotation;
    Vector translation;
} Transform;

#define IDENTITY_TRANSFORM ((Transform){.rotation = {{0, 0, 0, 1}}})

static inline Vector transform_point(Transform transform, Vector point) {
    return add(rotate(transform.rotation, point), transform.translation);
}

/* `inner` relative to `outer`. Both are given in the same space. */
static inline Transform transform_relative(Transform outer, Transform inner) {
    Rotation back = inverse(outer.rotation);
    return (Transform){compose(back, inner.rotation),
                       rotate(back, subtract(inner.translation, outer.translation))};
}

static inline Transform mirrored_transform(Transform transform) {
    return (Transform){mirrored_rotation(transform.rotation), mirrored(transform.translation)};
}

/* An axis-aligned box, for measuring meshes. Collision tests use Aabb, its SIMD form. */
typedef struct {
    Vector low, high;
} Box;

#define EMPTY_BOX ((Box){{{INFINITY, INFINITY, INFINITY}}, {{-INFINITY, -INFINITY, -INFINITY}}})

static inline bool box_is_empty(Box box) {
    return box.low.x > box.high.x;
}

static inline Box box_with(Box box, Vector point) {
    return (Box){glms_vec3_minv(box.low, point), glms_vec3_maxv(box.high, point)};
}

/* 0 for a point inside the box. */
static inline float box_distance(Box box, Vector point) {
    return magnitude(subtract(point, glms_vec3_minv(glms_vec3_maxv(point, box.low), box.high)));
}
