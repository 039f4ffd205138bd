/* The two hands and forearms at one instant, and whether they are in each other.
 * Everything here is in the dominant arm's space, so a left-handed signer is an exact mirror image.
 */
#pragma once

#include "realizer/arm/ik/pose.h"

/* One arm, in its own space. */
typedef struct {
    const Trajectory *trajectory;
    BmlTime time;
    Affine hand;
    Vector wrist, elbow;
    Aabb hand_aabb, forearm_aabb;
} Figure;

Figure figure_in(const IkBatch *batch, int lane);

/* If not, they certainly do not overlap. This is far cheaper than making a Clash. */
bool figures_are_near(const Figure *dominant, const Figure *other);

enum { LIMB_ROWS = 1 + HULL_ROWS };

typedef struct {
    Spheres dominant[LIMB_ROWS], other[LIMB_ROWS]; /* the forearm's row, and then the hull's */
    Aabb other_aabb;
    bool fingers_may_touch;
} Clash;

void clash_init(Clash *clash, const Figure *dominant, const Figure *other, bool fingers_may_touch);

/* Whether they overlap by more than `allowed`, with the dominant hand moved by `separation`. */
bool clash_overlaps(const Clash *clash, Vector separation, float allowed);

/* How far the dominant hand must go along the unit `way` to be wholly past the other: 0 if it is
 * past already. For a need of up to `known`, any positive number up to that may stand in. */
float clash_need(const Clash *clash, Vector way, float known);
