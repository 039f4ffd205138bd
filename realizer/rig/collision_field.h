/* The collision shape of a head or a trunk, which pushes hands out of it.
 *
 * A push towards the nearest surface would jump as a point crossed the middle. So the field pushes
 * away from a core near the back, and treats a point behind a plane just ahead of that core as
 * lying on the plane. The push is then continuous everywhere, and a hand that is sent through the
 * body goes round its front.
 *
 * Positions are in T-pose space, in metres. The field is symmetrical, so it serves both arms. */
#pragma once

#include "base/math/aabb.h"
#include "realizer/rig/volume.h"

enum { COLLISION_FIELD_ROWS = 49, COLLISION_FIELD_COLUMNS = 21 };

typedef struct {
    Vector core; /* a point, or the top of a vertical segment */
    float shaft; /* that segment's length, or 0 for a head. Below it the shape does not change */
    float floor; /* the distance of that plane ahead of the core */
    Aabb aabb;   /* nothing outside this box is pushed */
    /* From the core to the surface. Rows go upward, and columns from the front to the side. */
    float radii[COLLISION_FIELD_ROWS][COLLISION_FIELD_COLUMNS];
} CollisionField;

/* `height` is the core's: the middle of a head, or where a trunk rounds off into the shoulders. */
void collision_field_build(CollisionField *field, const Volume *volume, float height, float shaft);

/* How deep each sphere is in the field, or 0 for one that is outside. */
SimdFloat collision_field_depth(const CollisionField *field, const Spheres *spheres);

/* The translation that takes the deepest sphere out, along the mean direction of all that are
 * inside. Zero if none is. */
Vector collision_field_push(const CollisionField *field, const Spheres *spheres, int count);
