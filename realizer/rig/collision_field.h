/* A head or a trunk as something that keeps hands out.
 *
 * Pushing a point to the nearest skin would jump as it crossed the middle. A shield pushes away
 * from a core near the back instead, and sees anything behind a floor as being on that floor. So
 * the push is continuous everywhere, and a hand that is sent through the body goes round its front.
 *
 * Both halves are the same, so it serves either arm's space.
 */
#pragma once

#include "base/math/aabb.h"
#include "realizer/rig/volume.h"

enum { COLLISION_FIELD_ROWS = 49, COLLISION_FIELD_COLUMNS = 21 };

typedef struct {
    Vector core; /* a point, or the top of an upright shaft */
    float shaft; /* its length; below it the shield goes on unchanged. 0 for a head */
    float floor; /* ahead of the core */
    Aabb aabb;   /* all that it pushes on is within this */
    float radii[COLLISION_FIELD_ROWS][COLLISION_FIELD_COLUMNS];
} CollisionField;

void collision_field_of_head(CollisionField *collision_field, const Volume *head);

/* `armpits` is the height above which the trunk rounds off into the shoulders. */
void collision_field_of_trunk(CollisionField *collision_field, const Volume *trunk, float armpits);

/* 0 for a ball that is outside. */
SimdFloat collision_field_depth(const CollisionField *collision_field, const Spheres *ball);

/* The push that would take the deepest of the balls out. Zero if none is in. */
Vector collision_field_push(const CollisionField *collision_field, const Spheres *spheres,
                            int count);
