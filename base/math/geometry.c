#include "base/math/geometry.h"

static Vector some_perpendicular(Vector axis) {
    return unit(project_on_plane(fabsf(axis.y) < 0.9F ? Y_AXIS : Z_AXIS, axis));
}

Rotation rotation_between(Vector from, Vector to) {
    Vector halfway = add(from, to);
    if (dot(halfway, halfway) < TINY) {
        return rotation_about(some_perpendicular(from), GLM_PIf);
    }
    halfway = unit(halfway);
    Vector axis = cross(from, halfway);
    return (Rotation){{axis.x, axis.y, axis.z, dot(from, halfway)}};
}

Rotation rotation_from_axes(Vector x_axis, Vector y_hint) {
    Vector y_axis = project_on_plane(y_hint, x_axis);
    y_axis = dot(y_axis, y_axis) < TINY ? some_perpendicular(x_axis) : unit(y_axis);
    return glms_mat3_quat((mat3s){.col = {x_axis, y_axis, cross(x_axis, y_axis)}});
}

Rotation rotation_from_vector(Vector vector) {
    HalfAngle half = half_angle_of_square(simd_splat(dot(vector, vector)));
    vector = scale(vector, half.sine[0]);
    return (Rotation){{vector.x, vector.y, vector.z, half.cosine[0]}};
}

static Vector imaginary_part(Rotation rotation) {
    return VECTOR(rotation.x, rotation.y, rotation.z);
}

static float angle_of(Rotation rotation) {
    return 2 * atan2f(magnitude(imaginary_part(rotation)), fabsf(rotation.w));
}

Vector rotation_to_vector(Rotation rotation) {
    return scale(unit(imaginary_part(rotation)), copysignf(angle_of(rotation), rotation.w));
}

float angle_between(Rotation a, Rotation b) {
    return angle_of(compose(inverse(a), b));
}
