#include "realizer/export/euler.h"

#include <assert.h>

typedef struct {
    double at[3][3]; /* by row */
} Matrix;

/* In doubles, because near gimbal lock the angles come from small differences. */
static Matrix matrix_of(Rotation rotation) {
    double x = rotation.x;
    double y = rotation.y;
    double z = rotation.z;
    double w = rotation.w;
    double s = 2 / (x * x + y * y + z * z + w * w);
    return (Matrix){{
        {1 - s * (y * y + z * z), s * (x * y - z * w), s * (x * z + y * w)},
        {s * (x * y + z * w), 1 - s * (x * x + z * z), s * (y * z - x * w)},
        {s * (x * z - y * w), s * (y * z + x * w), 1 - s * (x * x + y * y)},
    }};
}

static Euler unwound(Euler angles, Euler near) {
    for (int i = 0; i < 3; i++) {
        angles.radians[i] =
            near.radians[i] + remainder(angles.radians[i] - near.radians[i], 2 * M_PI);
    }
    return angles;
}

double euler_distance(Euler a, Euler b) {
    double most = 0;
    for (int i = 0; i < 3; i++) {
        most = fmax(most, fabs(a.radians[i] - b.radians[i]));
    }
    return most;
}

Euler euler_of(Rotation rotation, AxisOrder order, Euler near) {
    const double locked = 1e-6;
    Matrix m = matrix_of(rotation);
    int i = order[0] - 'X';
    int j = order[1] - 'X';
    int k = order[2] - 'X';
    assert(i != j && j != k && i != k && i + j + k == 3);
    double sign = j == (i + 1) % 3 ? 1 : -1;
    double cosine = hypot(m.at[j][k], m.at[k][k]);
    double middle = atan2(sign * m.at[i][k], cosine);
    /* In gimbal lock any outer angle will do, and the inner one makes up for it. */
    double outer = cosine < locked ? near.radians[0] : atan2(-sign * m.at[j][k], m.at[k][k]);
    double inner = atan2(sign * cos(outer) * m.at[j][i] + sin(outer) * m.at[k][i],
                         cos(outer) * m.at[j][j] + sign * sin(outer) * m.at[k][j]);
    Euler first = unwound((Euler){{outer, middle, inner}}, near);
    Euler second = unwound((Euler){{outer + M_PI, M_PI - middle, inner + M_PI}}, near);
    return euler_distance(first, near) <= euler_distance(second, near) ? first : second;
}
