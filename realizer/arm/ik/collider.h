/* The trunk and the head as one arm sees them at one instant, and keeping that arm out of them.
 * Everything here is in arm space, in metres. */
#pragma once

#include "realizer/arm/hand/fingers.h"
#include "realizer/spine/spine.h"

typedef struct {
    const BmlRig *rig;
    const Limb *limb;
    bool leans; /* if not, `bend` is unset */
    /* How far the head's core has moved, and how much further a point for each metre from it. */
    float head_travel, head_chord;
    Transform head; /* see head_transform */
    TrunkBend bend;
} Collider;

void collider_init(Collider *collider, const BmlRig *rig, const SpinePose *spine, Side side);

/* For planning: against the pose that the spine's own behaviours give it at `time`. */
Collider collider_at(const Spine *spine, Side side, BmlTime time);

/* With the body upright and the head straight. */
Collider collider_at_rest(const BmlRig *rig, Side side);

/* Where the bend of the trunk takes a T-pose point that is on the trunk, or level with it. */
static inline Vector collider_leaned(const Collider *collider, Vector point) {
    return collider->leans
               ? transform_point(trunk_transform(collider->rig, &collider->bend, point.y), point)
               : point;
}

/* Brings a target that is far out of reach near enough that a push on it moves the wrist. */
Vector collider_within_range(const Collider *collider, Vector target);

/* Moves a wrist's `target` out of the body, and out from behind it, ignoring the hand. The result
 * is continuous in `target`. */
Vector collider_clear_wrist(const Collider *collider, Vector target);

/* A cheap test: if false, the hand needs no push. `aabb` bounds its spheres in its frame, `hand`.
 */
bool collider_is_near(const Collider *collider, Aabb aabb, const Transform *hand);

/* The move that takes a hand, whose frame is `hand`, out of the trunk and the head. The result is
 * continuous in `hand`. */
Vector collider_push_hand(const Collider *collider, const HandSpheres *hand_spheres,
                          Transform hand);
