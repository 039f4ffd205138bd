/* Boxes for ruling out a collision cheaply. Here the slots of a Wide are x, y and z, and one spare.
 */
#pragma once

#include "realizer/motion/wide_geometry.h"

/* Its sides lie along the axes. */
typedef struct {
    Wide low, high;
} Extent;

#define EMPTY_EXTENT ((Extent){wide(INFINITY), wide(-INFINITY)})

static inline Wide coordinates_of(Vector vector) {
    return (Wide){vector.x, vector.y, vector.z, 0};
}

static inline Extent extent_around(Vector point, float radius) {
    return (Extent){coordinates_of(point) - radius, coordinates_of(point) + radius};
}

static inline Extent extent_joined(Extent a, Extent b) {
    return (Extent){wide_minimum(a.low, b.low), wide_maximum(a.high, b.high)};
}

static inline Extent extent_grown(Extent extent, float margin) {
    return (Extent){extent.low - margin, extent.high + margin};
}

static inline Extent mirrored_extent(Extent extent) {
    return (Extent){{-extent.high[0], extent.low[1], extent.low[2]},
                    {-extent.low[0], extent.high[1], extent.high[2]}};
}

static inline bool extents_meet(Extent a, Extent b) {
    const unsigned axes = 7;
    return (mask_bits((a.low <= b.high) & (b.low <= a.high)) & axes) == axes;
}

/* A Carriage as a matrix, which is the quicker form for carrying much. */
typedef struct {
    Wide x_axis, y_axis, z_axis, shift;
} Basis;

static inline Basis basis_of(Carriage carriage) {
    Rotation q = carriage.turn;
    Wide axis = {q.x, q.y, q.z, 0};
    Wide twice = axis + axis;
    Wide skew = twice * q.w;
    float diagonal = 2 * q.w * q.w - 1;
    return (Basis){twice * q.x + (Wide){diagonal, skew[2], -skew[1]},
                   twice * q.y + (Wide){-skew[2], diagonal, skew[0]},
                   twice * q.z + (Wide){skew[1], -skew[0], diagonal},
                   coordinates_of(carriage.shift)};
}

/* The box round a carried box. */
static inline Extent extent_carried(const Basis *basis, Extent extent) {
    Wide centre = (extent.low + extent.high) / 2;
    Wide half = (extent.high - extent.low) / 2;
    centre = (basis->shift + basis->x_axis * centre[0]) +
             (basis->y_axis * centre[1] + basis->z_axis * centre[2]);
    half = wide_absolute(basis->x_axis) * half[0] + wide_absolute(basis->y_axis) * half[1] +
           wide_absolute(basis->z_axis) * half[2];
    return (Extent){centre - half, centre + half};
}

static inline WideVector points_carried(const Basis *basis, WideVector points) {
    Wide carried[3];
    for (int i = 0; i < 3; i++) {
        carried[i] = (basis->shift[i] + basis->x_axis[i] * points.x) +
                     (basis->y_axis[i] * points.y + basis->z_axis[i] * points.z);
    }
    return (WideVector){carried[0], carried[1], carried[2]};
}

/* ---- Four balls at once ---- */

typedef struct {
    WideVector centre;
    Wide radius;
} Balls;

static inline Mask balls_meet_extent(const Balls *balls, Extent extent) {
    const WideVector *centre = &balls->centre;
    Wide radius = balls->radius;
    return (centre->x + radius >= extent.low[0]) & (centre->x - radius <= extent.high[0]) &
           (centre->y + radius >= extent.low[1]) & (centre->y - radius <= extent.high[1]) &
           (centre->z + radius >= extent.low[2]) & (centre->z - radius <= extent.high[2]);
}

static inline Extent extent_of_balls(const Balls *rows, int count) {
    Wide lows[SLOTS] = {wide(INFINITY), wide(INFINITY), wide(INFINITY)};
    Wide highs[SLOTS] = {wide(-INFINITY), wide(-INFINITY), wide(-INFINITY)};
    for (const Balls *row = rows; row < rows + count; row++) {
        const Wide centre[] = {row->centre.x, row->centre.y, row->centre.z};
        for (int i = 0; i < 3; i++) {
            lows[i] = wide_minimum(lows[i], centre[i] - row->radius);
            highs[i] = wide_maximum(highs[i], centre[i] + row->radius);
        }
    }
    wide_transpose(lows);
    wide_transpose(highs);
    return (Extent){
        wide_minimum(wide_minimum(lows[0], lows[1]), wide_minimum(lows[2], lows[3])),
        wide_maximum(wide_maximum(highs[0], highs[1]), wide_maximum(highs[2], highs[3]))};
}
