/* Directions and offsets in the signer's own axes. A sign is mirrored and reversed in these, and
 * they become direction letters again when it is written. */
#pragma once

#include "bml/language/gesture.h"

#include <stddef.h>

typedef struct {
    double left, up, out;
} Bearing;

#define LEFTWARD ((Bearing){.left = 1})
#define UPWARD ((Bearing){.up = 1})
#define OUTWARD ((Bearing){.out = 1})

/* Zero if any is not a direction letter. */
Bearing bearing_of_letters(const char *letters, size_t length);

typedef struct {
    char text[40];
} Letters;

/* The fewest letters that come within about a degree and a half. It is not zero. */
Letters bearing_letters(Bearing bearing);

bool bearing_is_given(Bearing bearing);
double bearing_length(Bearing bearing);
double bearing_dot(Bearing a, Bearing b);
Bearing bearing_cross(Bearing a, Bearing b);
Bearing bearing_scaled(Bearing bearing, double factor);

/* a + b × factor. */
Bearing bearing_add(Bearing a, Bearing b, double factor);

/* Zero stays zero. */
Bearing bearing_unit(Bearing bearing);

/* The unit midway between two, or along the first if they are opposite. */
Bearing bearing_between(Bearing first, Bearing second);

Bearing bearing_mirrored(Bearing bearing, Symmetry symmetry);

/* Where "left" and "up" go when "out" is turned to a unit direction. */
typedef struct {
    Bearing left, up;
} Frame;

/* As a circle or a hand is turned: a pitch, and then a yaw. */
Frame frame_by_yaw(Bearing direction);

/* As a stroke's curve is turned: the shortest way from out, or from in if it has any of that. */
Frame frame_by_swing(Bearing direction);

/* From letters such as "ul" to the signer's axes, and back. */
Bearing frame_place(Frame frame, Bearing drawn);
Bearing frame_draw(Frame frame, Bearing placed);

/* Degrees clockwise from up, of a drawn bearing; and the unit at such an angle. */
double bearing_angle(Bearing drawn);
Bearing bearing_at_angle(double degrees);
