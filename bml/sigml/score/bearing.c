#include "bml/sigml/score/bearing.h"

#include <math.h>
#include <string.h>

static const double tiny = 1e-6;
static const double radians_a_degree = M_PI / 180;

Bearing bearing_of_letters(const char *letters, size_t length) {
    static const char known[] = "lrudoiLRUDOI";
    double sums[3] = {0};
    for (size_t i = 0; i < length; i++) {
        const char *found = strchr(known, letters[i]);
        if (!found) {
            return (Bearing){0};
        }
        sums[(found - known) / 2 % 3] += (found - known) % 2 ? -1 : 1;
    }
    return (Bearing){sums[0], sums[1], sums[2]};
}

static char *spell(char *next, double count, const char pair[2]) {
    size_t length = (size_t)fabs(count);
    return (char *)memset(next, pair[count < 0], length) + length;
}

Letters bearing_letters(Bearing bearing) {
    const int most_of_a_letter = 12;
    const double near_enough = 0.9997; /* a cosine */
    double largest = fmax(fabs(bearing.left), fmax(fabs(bearing.up), fabs(bearing.out)));
    Bearing whole = {0};
    for (int count = 1; count <= most_of_a_letter &&
                        bearing_dot(bearing_unit(whole), bearing_unit(bearing)) < near_enough;
         count++) {
        Bearing exact = bearing_scaled(bearing, count / largest);
        whole = (Bearing){round(exact.left), round(exact.up), round(exact.out)};
    }
    Letters letters = {""};
    spell(spell(spell(letters.text, whole.up, "UD"), whole.out, "OI"), whole.left, "LR");
    return letters;
}

bool bearing_is_given(Bearing bearing) {
    return bearing_length(bearing) > tiny;
}

double bearing_length(Bearing bearing) {
    return sqrt(bearing_dot(bearing, bearing));
}

double bearing_dot(Bearing a, Bearing b) {
    return a.left * b.left + a.up * b.up + a.out * b.out;
}

Bearing bearing_cross(Bearing a, Bearing b) {
    return (Bearing){a.up * b.out - a.out * b.up, a.out * b.left - a.left * b.out,
                     a.left * b.up - a.up * b.left};
}

Bearing bearing_scaled(Bearing bearing, double factor) {
    return bearing_add((Bearing){0}, bearing, factor);
}

Bearing bearing_add(Bearing a, Bearing b, double factor) {
    return (Bearing){a.left + b.left * factor, a.up + b.up * factor, a.out + b.out * factor};
}

Bearing bearing_unit(Bearing bearing) {
    return bearing_scaled(bearing, bearing_is_given(bearing) ? 1 / bearing_length(bearing) : 0);
}

Bearing bearing_between(Bearing first, Bearing second) {
    Bearing sum = bearing_add(bearing_unit(first), bearing_unit(second), 1);
    return bearing_unit(bearing_is_given(sum) ? sum : first);
}

Bearing bearing_mirrored(Bearing bearing, Symmetry symmetry) {
    return (Bearing){symmetry.left_right ? -bearing.left : bearing.left,
                     symmetry.up_down ? -bearing.up : bearing.up,
                     symmetry.in_out ? -bearing.out : bearing.out};
}

Frame frame_by_yaw(Bearing direction) {
    Bearing left = bearing_unit(bearing_cross(UPWARD, direction));
    left = bearing_is_given(left) ? left : LEFTWARD;
    return (Frame){left, bearing_cross(direction, left)};
}

/* Of a bearing at right angles to `from`. */
static Bearing swung(Bearing bearing, Bearing from, Bearing to) {
    return bearing_add(bearing, bearing_add(from, to, 1),
                       -bearing_dot(bearing, to) / (1 + bearing_dot(from, to)));
}

Frame frame_by_swing(Bearing direction) {
    Bearing from = {.out = direction.out < -tiny ? -1 : 1};
    return (Frame){swung(LEFTWARD, from, direction), swung(UPWARD, from, direction)};
}

Bearing frame_place(Frame frame, Bearing drawn) {
    return bearing_add(bearing_scaled(frame.left, drawn.left), frame.up, drawn.up);
}

Bearing frame_draw(Frame frame, Bearing placed) {
    return (Bearing){bearing_dot(placed, frame.left), bearing_dot(placed, frame.up), 0};
}

double bearing_angle(Bearing drawn) {
    return atan2(-drawn.left, drawn.up) / radians_a_degree;
}

Bearing bearing_at_angle(double degrees) {
    return (Bearing){-sin(degrees * radians_a_degree), cos(degrees * radians_a_degree), 0};
}
