/* A head or a trunk as something that keeps hands out.
 *
 * Pushing a point to the nearest skin would jump as it crossed the middle. A shield pushes away
 * from a core near the back instead, and sees anything behind a floor as being on that floor. So
 * the push is continuous everywhere, and a hand that is sent through the body goes round its front.
 *
 * Both halves are the same, so it serves either arm's space.
 */
#pragma once

#include "realizer/motion/extent.h"
#include "realizer/rig/volume.h"

enum { SHIELD_ROWS = 49, SHIELD_COLUMNS = 21 };

typedef struct {
    Vector core;   /* a point, or the top of an upright shaft */
    float shaft;   /* its length; below it the shield goes on unchanged. 0 for a head */
    float floor;   /* ahead of the core */
    Extent extent; /* all that it pushes on is within this */
    float radii[SHIELD_ROWS][SHIELD_COLUMNS];
} Shield;

void shield_of_head(Shield *shield, const Volume *head);

/* `armpits` is the height above which the trunk rounds off into the shoulders. */
void shield_of_trunk(Shield *shield, const Volume *trunk, float armpits);

/* 0 for a ball that is outside. */
Wide shield_depth(const Shield *shield, const Balls *ball);

/* The push that would take the deepest of the balls out. Zero if none is in. */
Vector shield_push(const Shield *shield, const Balls *balls, int count);
