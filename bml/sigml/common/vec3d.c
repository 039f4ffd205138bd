#include "bml/sigml/common/vec3d.h"

#include <assert.h>
#include <string.h>

static const double radians_per_degree = M_PI / 180;

Vec3d vec3d_cross(Vec3d a, Vec3d b) {
    return (Vec3d){a.up * b.out - a.out * b.up, a.out * b.left - a.left * b.out,
                   a.left * b.up - a.up * b.left};
}

Vec3d vec3d_mirror(Vec3d vector, Symmetry symmetry) {
    return (Vec3d){symmetry.left_right ? -vector.left : vector.left,
                   symmetry.up_down ? -vector.up : vector.up,
                   symmetry.in_out ? -vector.out : vector.out};
}

Vec3d vec3d_unit(Vec3d vector) {
    return vec3d_scale(vector, vec3d_is_nonzero(vector) ? 1 / vec3d_length(vector) : 0);
}

Vec3d vec3d_bisect(Vec3d first, Vec3d second) {
    Vec3d sum = vec3d_add(vec3d_unit(first), vec3d_unit(second), 1);
    return vec3d_unit(vec3d_is_nonzero(sum) ? sum : first);
}

/* `pair` has the letter for a positive count, and then for a negative. Returns the new end. */
static char *repeat_letter(char *end, double count, const char pair[2]) {
    size_t length = (size_t)fabs(count);
    return (char *)memset(end, pair[count < 0], length) + length;
}

Letters vec3d_to_letters(Vec3d vector) {
    assert(vec3d_is_nonzero(vector));
    const int most_repeats = 12; /* of each letter, so that all three fit */
    const double least_cosine = 0.9997;
    double largest = fmax(fabs(vector.left), fmax(fabs(vector.up), fabs(vector.out)));
    Vec3d counts = {0};
    for (int repeats = 1; repeats <= most_repeats &&
                          vec3d_dot(vec3d_unit(counts), vec3d_unit(vector)) < least_cosine;
         repeats++) {
        Vec3d exact = vec3d_scale(vector, repeats / largest);
        counts = (Vec3d){round(exact.left), round(exact.up), round(exact.out)};
    }
    Letters letters = {""};
    char *end = repeat_letter(letters.text, counts.up, "UD");
    repeat_letter(repeat_letter(end, counts.out, "OI"), counts.left, "LR");
    return letters;
}

Basis basis_by_yaw(Vec3d direction) {
    assert(fabs(vec3d_length(direction) - 1) < VEC3D_EPSILON);
    Vec3d left = vec3d_unit(vec3d_cross(UPWARD, direction));
    left = vec3d_is_nonzero(left) ? left : LEFTWARD;
    return (Basis){left, vec3d_cross(direction, left)};
}

/* Turns a vector that is at right angles to `from` along the shortest arc from `from` to `to`. */
static Vec3d swing(Vec3d vector, Vec3d from, Vec3d to) {
    return vec3d_add(vector, vec3d_add(from, to, 1),
                     -vec3d_dot(vector, to) / (1 + vec3d_dot(from, to)));
}

Basis basis_by_swing(Vec3d direction) {
    assert(fabs(vec3d_length(direction) - 1) < VEC3D_EPSILON);
    Vec3d from = {.out = direction.out < -VEC3D_EPSILON ? -1 : 1};
    return (Basis){swing(LEFTWARD, from, direction), swing(UPWARD, from, direction)};
}

Vec3d basis_to_signer(Basis basis, Vec3d local) {
    return vec3d_add(vec3d_scale(basis.left, local.left), basis.up, local.up);
}

Vec3d basis_to_local(Basis basis, Vec3d vector) {
    return (Vec3d){vec3d_dot(vector, basis.left), vec3d_dot(vector, basis.up), 0};
}

double clock_degrees(Vec3d local) {
    return atan2(-local.left, local.up) / radians_per_degree;
}

Vec3d clock_direction(double degrees) {
    return (Vec3d){-sin(degrees * radians_per_degree), cos(degrees * radians_per_degree), 0};
}
