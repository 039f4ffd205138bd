/* Choosing how to hold an arm: where the elbow goes and which way the forearm rolls. These are
 * searches, so they run when a move starts and never while sampling.
 *
 * What is asked is granted exactly while that is comfortable. Beyond that, the elbow moves, the
 * hand turns a little from its orientation, and a hand in the air a little from its place,
 * whichever costs least.
 */
#pragma once

#include "realizer/arm/goals.h"
#include "realizer/arm/ik/collider.h"

/* A handshape is dear to solve, so that is left until a plan needs it. */
typedef struct {
    bool is_unsolved; /* and so the wish's fingers are out of date */
    float bend_range;
    Fingers fingers;
} Handshaping;

/* Everything that is asked of an arm. */
typedef struct {
    Place place;
    Facing facing;
    FingerPose fingers;
    Vector constellation; /* the offset from its place that brings it to the other hand */
    Lifts lifts;
    Handshaping handshaping;
} ArmGoal;

/* It leaves the arm to hang. */
static inline bool goal_is_restful(const ArmGoal *goal) {
    return !goal->place.given && !facing_is_asked(goal->facing);
}

/* In arm space. */
typedef struct {
    Vector position; /* of the wrist */
    ArmAngles arm_angles;
    Rotation hand; /* the frame that it achieves */
    Lifts lifts;   /* that it was found for */
} Posture;

/* The easiest posture that brings the wish's contact to its place. */
Posture posture_for(const Collider *collider, const ArmGoal *goal);

/* The easiest posture with the wrist sent to `position`. With a `hand`, that orientation stands in
 * for whatever the wish leaves open. */
Posture posture_at(const Collider *collider, const ArmGoal *goal, Vector position,
                   const Rotation *hand);
