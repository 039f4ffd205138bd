/* The body that an arm is mounted on, as the arm sees it at one instant, and staying out of it. */
#pragma once

#include "realizer/arm/hand/hull.h"
#include "realizer/spine/spine.h"

/* In arm space. */
typedef struct {
    const BmlRig *rig;
    const Limb *limb;
    bool leans;
    bool is_upright; /* it does not lean, and the head is straight */
    Vector lean;
    Transform head;
} Collider;

Collider collider_on(const BmlRig *rig, const SpinePose *spine, Side side);
Collider collider_at(const Spine *spine, Side side, BmlTime time);

/* With the body upright and the head straight. */
Collider collider_at_rest(const BmlRig *rig, Side side);

/* Where the lean leaves a point of the trunk, or of the air beside it. */
static inline Vector collider_leaned(const Collider *collider, Vector point) {
    return collider->leans
               ? transform_point(trunk_transform(collider->rig, collider->lean, point.y), point)
               : point;
}

/* A target that is far out of reach, brought near enough for a push on it to move the wrist. */
Vector collider_within_range(const Collider *collider, Vector target);

/* Where a wrist that is sent to `target` can go instead, whatever the hand is doing: not into the
 * body, nor behind it. Continuous. */
Vector collider_clear_wrist(const Collider *collider, Vector target);

/* If not, a hand needs no push. `aabb` is round its hull, in its frame, which is `hand`. */
bool collider_is_near(const Collider *collider, Aabb aabb, const Transform *hand);

/* The move that takes a hand, whose frame is `hand`, out of the trunk and the head. Continuous. */
Vector collider_push_hand(const Collider *collider, const Hull *hull, Transform hand);
