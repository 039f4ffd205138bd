/* Collision tests between the two hands and forearms at one instant. Lengths are metres, and
 * vectors are in the dominant arm's space. */
#pragma once

#include "realizer/arm/ik/batch.h"

/* One solved arm, in its own space, with boxes for the broad phase. */
typedef struct {
    const Trajectory *trajectory;
    BmlTime time;
    Affine hand;
    Vector wrist, elbow;
    Aabb hand_aabb, forearm_aabb;
} ArmBounds;

enum { LIMB_ROWS = 1 + HULL_ROWS };

/* Both arms as spheres, for the narrow phase. */
typedef struct {
    Spheres dominant[LIMB_ROWS], other[LIMB_ROWS]; /* the forearm's row, and then the hand's */
    Aabb other_aabb;
    bool fingers_may_touch;
} ArmPair;

ArmBounds bounds_in(const IkBatch *batch, int lane);

/* If not, the arms certainly do not overlap. This is far cheaper than pair_init. */
bool bounds_are_near(const ArmBounds *dominant, const ArmBounds *other);

void pair_init(ArmPair *pair, const ArmBounds *dominant, const ArmBounds *other,
               bool fingers_may_touch);

/* Whether the arms overlap by more than `allowed`, with the dominant one moved by `separation`. */
bool pair_overlaps(const ArmPair *pair, Vector separation, float allowed);

/* How far the dominant arm must move along the unit `direction` to be wholly past the other: 0 if
 * it is past already. A distance of up to `known` may be given as any positive number up to that.
 */
float pair_distance_to_clear(const ArmPair *pair, Vector direction, float known);
