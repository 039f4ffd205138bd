/* The body that an arm is mounted on, as the arm sees it at one instant, and staying out of it. */
#pragma once

#include "realizer/arm/hand/hull.h"
#include "realizer/head/head.h"
#include "realizer/trunk/trunk.h"

/* What is solved before the arms. */
typedef struct {
    BmlTime time;
    Vector lean;
    HeadPose head;
} Instant;

typedef struct {
    const BmlRig *rig;
    const Trunk *trunk;
    const Head *head;
} Host;

Instant host_at(Host host, BmlTime time);

/* In arm space. */
typedef struct {
    const BmlRig *rig;
    const Limb *limb;
    Vector lean;
    Carriage head;
} Mount;

Mount mount_at(const BmlRig *rig, const Instant *instant, Side side);

/* With the body upright and the head straight. */
Mount mount_at_rest(const BmlRig *rig, Side side);

/* A target that is far out of reach, brought near enough for a push on it to move the wrist. */
Vector mount_within_range(const Mount *mount, Vector target);

/* Where a wrist that is sent to `target` can go instead, whatever the hand is doing: not into the
 * body, nor behind it. Continuous. */
Vector mount_clear_wrist(const Mount *mount, Vector target);

/* The move that takes a hand, whose frame is `hand`, out of the trunk and the head. Continuous. */
Vector mount_push_hand(const Mount *mount, const Hull *hull, Carriage hand);
