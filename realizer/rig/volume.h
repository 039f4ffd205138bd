/* The solid shape of a head or a trunk in the T-pose: a stack of level outlines, each given by its
 * distance from its own centre along a number of spokes. Azimuth runs from +Z towards +X.
 * Heights past either end give that end's outline. */
#pragma once

#include "base/math/geometry.h"

enum { VOLUME_ROWS = 64, VOLUME_SPOKES = 48 };

typedef struct {
    float bottom, top; /* the heights of the first and last rows */
    float middle;      /* the x of every row's centre */
    struct Outline {
        float centre; /* its z */
        float radii[VOLUME_SPOKES];
    } rows[VOLUME_ROWS];
} Volume;

static inline float volume_row_height(const Volume *volume, int row) {
    return volume->bottom + (volume->top - volume->bottom) * (float)row / (VOLUME_ROWS - 1);
}

/* Negative on the right, so that a symmetrical body is exactly so. */
static inline float volume_azimuth(int spoke) {
    return 2 * GLM_PIf * (float)(spoke > VOLUME_SPOKES / 2 ? spoke - VOLUME_SPOKES : spoke) /
           VOLUME_SPOKES;
}

static inline Vector azimuth_direction(float azimuth) {
    return VECTOR(sinf(azimuth), 0, cosf(azimuth));
}

Vector volume_centre(const Volume *volume, float height);
Vector volume_point(const Volume *volume, float height, float azimuth);

/* Whether the outline at the point's height goes round it. */
bool volume_surrounds(const Volume *volume, Vector point);

/* Of the front half only, so that ears and what is worn on the back do not count. */
float volume_half_width(const Volume *volume, float height);

/* The point on the front that is `aside` to the left of the middle. One that is further out than
 * the front goes is in the air, level with the front's edge. */
Vector volume_front(const Volume *volume, float height, float aside);

/* One outline, in millimetres: an oval, and what stands out from it. */
typedef struct {
    short height, half_width, front, back;
    short profile; /* the z of the very middle of the front, where a nose is */
    short ears;    /* the half-width with them, or 0 */
} Ring;

/* From two or more rings, lowest first. */
void volume_from_rings(Volume *volume, const Ring *rings, size_t count);

/* Scales it about `from`, by `girth` across and `tallness` upward, and moves that point to `to`. */
void volume_move(Volume *volume, Vector from, Vector to, float girth, float tallness);
