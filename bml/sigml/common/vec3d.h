/* Directions and offsets in the signer's own axes, in double precision. A sign is mirrored and
 * reversed as vectors, which become direction letters again when the sign is written as JSON. */
#pragma once

#include "bml/language/gesture.h"

#include <math.h>

typedef struct {
    double left, up, out;
} Vec3d;

#define LEFTWARD ((Vec3d){.left = 1})
#define UPWARD ((Vec3d){.up = 1})
#define OUTWARD ((Vec3d){.out = 1})
#define VEC3D_EPSILON 1e-6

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

Vec3d vec3d_cross(Vec3d a, Vec3d b);
Vec3d vec3d_mirror(Vec3d vector, Symmetry symmetry);

/* Zero stays zero. */
Vec3d vec3d_unit(Vec3d vector);

/* The unit vector midway between two directions, or along the first if they are opposite. */
Vec3d vec3d_bisect(Vec3d first, Vec3d second);

typedef struct {
    char text[40];
} Letters;

/* The fewest direction letters that come within 1.5° of a nonzero vector. */
Letters vec3d_to_letters(Vec3d vector);

/* The plane at right angles to a direction: where "left" and "up" go when "out" is turned to that
 * direction. SiGML gives curves, clock positions and palm orientations in such a plane. */
typedef struct {
    Vec3d left, up;
} Basis;

/* Turns by a pitch and then a yaw, as for a circle's axis or a hand. `direction` is unit. */
Basis basis_by_yaw(Vec3d direction);

/* Turns by the shortest arc, as for a line's curve: from "out", or from "in" if the unit
 * `direction` points inward at all. */
Basis basis_by_swing(Vec3d direction);

/* From a vector in the plane, such as "ul", to the signer's axes; and back. */
Vec3d basis_to_signer(Basis basis, Vec3d local);
Vec3d basis_to_local(Basis basis, Vec3d vector);

/* The angle of a vector in the plane, clockwise from up; and the unit vector at an angle. */
double clock_degrees(Vec3d local);
Vec3d clock_direction(double degrees);
