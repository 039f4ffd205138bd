/* The body that an arm is mounted on, as the arm sees it at one instant, and staying out of it. */
#pragma once

#include "realizer/arm/hand/hull.h"
#include "realizer/host.h"

/* In arm space. */
typedef struct {
    const BmlRig *rig;
    const Limb *limb;
    bool leans;
    bool is_upright; /* it does not lean, and the head is straight */
    Vector lean;
    Carriage head;
} Mount;

Mount mount_on(const BmlRig *rig, const HostPose *host, Side side);
Mount mount_at(const Host *host, Side side, BmlTime time);

/* With the body upright and the head straight. */
Mount mount_at_rest(const BmlRig *rig, Side side);

/* Where the lean leaves a point of the trunk, or of the air beside it. */
static inline Vector mount_leaned(const Mount *mount, Vector point) {
    return mount->leans ? carried(trunk_carriage(mount->rig, mount->lean, point.y), point) : point;
}

/* A target that is far out of reach, brought near enough for a push on it to move the wrist. */
Vector mount_within_range(const Mount *mount, Vector target);

/* Where a wrist that is sent to `target` can go instead, whatever the hand is doing: not into the
 * body, nor behind it. Continuous. */
Vector mount_clear_wrist(const Mount *mount, Vector target);

/* If not, a hand needs no push. `extent` is round its hull, in its frame, which is `hand`. */
bool mount_is_near(const Mount *mount, Extent extent, const Carriage *hand);

/* The move that takes a hand, whose frame is `hand`, out of the trunk and the head. Continuous. */
Vector mount_push_hand(const Mount *mount, const Hull *hull, Carriage hand);
