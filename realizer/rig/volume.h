/* The shape of a head or a trunk in the T-pose, in metres: a stack of horizontal outlines. Each
 * outline is a set of radii from its own centre, along evenly spaced spokes. Azimuth is in radians,
 * from +Z towards +X. A height past either end gives that end's outline. */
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

/* Negative on the right, so that a symmetrical body gives exactly symmetrical results. */
static inline float volume_azimuth(int spoke) {
    return 2 * GLM_PIf * (float)(spoke > VOLUME_SPOKES / 2 ? spoke - VOLUME_SPOKES : spoke) /
           VOLUME_SPOKES;
}

static inline Vector azimuth_direction(float azimuth) {
    return VECTOR(sinf(azimuth), 0, cosf(azimuth));
}

Vector volume_centre(const Volume *volume, float height);
Vector volume_point(const Volume *volume, float height, float azimuth);

/* Whether the point is inside the outline at its height. */
bool volume_surrounds(const Volume *volume, Vector point);

/* Measures the front half only, so that ears and whatever is worn on the back do not count. */
float volume_half_width(const Volume *volume, float height);

/* The point on the front that is `aside` metres left of the middle. Past the front's edge, the
 * point is in the air, at that edge's z. */
Vector volume_front(const Volume *volume, float height, float aside);

/* One outline, in millimetres: an oval, with a nose and ears that stand out from it. */
typedef struct {
    short height, half_width, front, back;
    short profile; /* the z of the very middle of the front, where a nose is */
    short ears;    /* the half-width including the ears, or 0 */
} CrossSection;

/* Interpolates two or more cross-sections, lowest first. */
void volume_from_sections(Volume *volume, const CrossSection *sections, size_t count);

/* Scales the volume about `from`, and moves that point to `to`. */
void volume_move(Volume *volume, Vector from, Vector to, float horizontal, float vertical);
