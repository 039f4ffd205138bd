/* Directions and offsets in the signer's own axes, in double precision. A sign is mirrored and
 * reversed as vectors, which become direction letters again when the sign is written as JSON. */
#pragma once

#include "bml/language/gesture.h"

#include <assert.h>
#include <math.h>

typedef struct {
    double left, up, out;
} Vec3d;

#define LEFTWARD ((Vec3d){.left = 1})
#define UPWARD ((Vec3d){.up = 1})
#define OUTWARD ((Vec3d){.out = 1})
#define VEC3D_EPSILON 1e-6
#define RADIANS_PER_DEGREE (M_PI / 180)

/* a + b × factor. */
static inline Vec3d vec3d_add(Vec3d a, Vec3d b, double factor) {
    return (Vec3d){a.left + b.left * factor, a.up + b.up * factor, a.out + b.out * factor};
}

static inline Vec3d vec3d_scale(Vec3d vector, double factor) {
    return vec3d_add((Vec3d){0}, vector, factor);
}

static inline double vec3d_dot(Vec3d a, Vec3d b) {
    return a.left * b.left + a.up * b.up + a.out * b.out;
}

static inline double vec3d_length(Vec3d vector) {
    return sqrt(vec3d_dot(vector, vector));
}

static inline bool vec3d_is_nonzero(Vec3d vector) {
    return vec3d_length(vector) > VEC3D_EPSILON;
}

static inline Vec3d vec3d_cross(Vec3d a, Vec3d b) {
    return (Vec3d){a.up * b.out - a.out * b.up, a.out * b.left - a.left * b.out,
                   a.left * b.up - a.up * b.left};
}

static inline Vec3d vec3d_mirror(Vec3d vector, Symmetry symmetry) {
    return (Vec3d){symmetry.left_right ? -vector.left : vector.left,
                   symmetry.up_down ? -vector.up : vector.up,
                   symmetry.in_out ? -vector.out : vector.out};
}

/* Zero stays zero. */
static inline Vec3d vec3d_unit(Vec3d vector) {
    return vec3d_scale(vector, vec3d_is_nonzero(vector) ? 1 / vec3d_length(vector) : 0);
}

/* The unit vector midway between two directions, or along the first if they are opposite. */
static inline Vec3d vec3d_bisect(Vec3d first, Vec3d second) {
    Vec3d sum = vec3d_add(vec3d_unit(first), vec3d_unit(second), 1);
    return vec3d_unit(vec3d_is_nonzero(sum) ? sum : first);
}

/* ---- Planes ---- */

/* The plane at right angles to a direction: where "left" and "up" go when "out" is turned to that
 * direction. SiGML gives curves, clock positions and palm orientations in such a plane. */
typedef struct {
    Vec3d left, up;
} Basis;

/* Turns by a pitch and then a yaw, as for a circle's axis or a hand. `direction` is unit. */
static inline Basis basis_by_yaw(Vec3d direction) {
    assert(fabs(vec3d_length(direction) - 1) < VEC3D_EPSILON);
    Vec3d left = vec3d_unit(vec3d_cross(UPWARD, direction));
    left = vec3d_is_nonzero(left) ? left : LEFTWARD;
    return (Basis){left, vec3d_cross(direction, left)};
}

/* Turns a vector that is at right angles to `from` along the shortest arc from `from` to `to`. */
static inline Vec3d vec3d_swing(Vec3d vector, Vec3d from, Vec3d to) {
    return vec3d_add(vector, vec3d_add(from, to, 1),
                     -vec3d_dot(vector, to) / (1 + vec3d_dot(from, to)));
}

/* Turns by the shortest arc, as for a line's curve: from "out", or from "in" if the unit
 * `direction` points inward at all. */
static inline Basis basis_by_swing(Vec3d direction) {
    assert(fabs(vec3d_length(direction) - 1) < VEC3D_EPSILON);
    Vec3d from = {.out = direction.out < -VEC3D_EPSILON ? -1 : 1};
    return (Basis){vec3d_swing(LEFTWARD, from, direction), vec3d_swing(UPWARD, from, direction)};
}

/* From a vector in the plane, such as "ul", to the signer's axes. */
static inline Vec3d basis_to_signer(Basis basis, Vec3d local) {
    return vec3d_add(vec3d_scale(basis.left, local.left), basis.up, local.up);
}

static inline Vec3d basis_to_local(Basis basis, Vec3d vector) {
    return (Vec3d){vec3d_dot(vector, basis.left), vec3d_dot(vector, basis.up), 0};
}

/* The angle of a vector in the plane, clockwise from up. */
static inline double clock_degrees(Vec3d local) {
    return atan2(-local.left, local.up) / RADIANS_PER_DEGREE;
}

static inline Vec3d clock_direction(double degrees) {
    return (Vec3d){-sin(degrees * RADIANS_PER_DEGREE), cos(degrees * RADIANS_PER_DEGREE), 0};
}
