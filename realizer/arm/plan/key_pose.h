/* Searches for a key pose: the elbow's swivel and the hand's orientation at the end of a move. This
 * is slow, so it runs when a move starts and never while sampling.
 *
 * A goal is met exactly while that is comfortable. Beyond that, the elbow moves, the hand turns a
 * little from its orientation, and a hand in the air a little from its place, whichever costs
 * least.
 */
#pragma once

#include "realizer/arm/ik/collider.h"
#include "realizer/arm/plan/goal.h"

/* In arm space. */
typedef struct {
    Vector position; /* of the wrist, in metres */
    ArmAngles arm_angles;
    Rotation hand;              /* the orientation that results */
    JointOffsets joint_offsets; /* the goal's, when the pose was found */
} KeyPose;

/* The cheapest pose that brings the goal's contact to its place. */
KeyPose key_pose_for(const Collider *collider, const ArmGoal *goal);

/* The cheapest pose with the wrist's target at `position`. A `hand` that is not NULL replaces an
 * orientation that the goal does not give in full. */
KeyPose key_pose_at(const Collider *collider, const ArmGoal *goal, Vector position,
                    const Rotation *hand);
