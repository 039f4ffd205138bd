/* Solving an arm at one instant: target, IK, orientation, tether, collision, wiggles. */
#pragma once

#include "realizer/arm/flight/flight.h"

/* In arm space. */
typedef struct {
    Reach reach;
    Wrist wrist;
    Rotation hand;
    FingerPose fingers;
} ArmPose;

/* Both arms, since a tether ties one to the other. */
typedef struct {
    Host host;
    Flight *flights[2];
} Flights;

/* Planning leaves out what it accounts for in another way. */
typedef enum { POSE_WHOLE, POSE_WITHOUT_WIGGLES, POSE_WITHOUT_WIGGLES_OR_BERTH } PoseDetail;

ArmPose pose_at(const Flights *flights, Side side, const Instant *instant, PoseDetail detail);

/* The same for an arm that has arrived: its wrist sent to `target`, and locked on to `hand`. */
ArmPose pose_held(const Mount *mount, Vector target, Stance stance, Rotation hand, Lifts lifts,
                  const FingerPose *fingers);

/* The angles that the lock is making, before the later steps. A new move starts from these. */
Stance pose_stance(const Flight *flight, const Mount *mount, BmlTime time);

/* How far the body pushes the wrist from where it is sent. */
Vector pose_push(const Flight *flight, const Mount *mount, BmlTime time);

/* How far the tether is moving the wrist. */
Vector pose_tether_pull(const Flights *flights, Side side, const Instant *instant);

/* The skin at a contact on the hand or the arm, or midway between two, in arm space. */
Skin pose_skin(const Limb *limb, const ArmPose *pose, const Contact contacts[2]);

/* Normalized local rotations, in arm space, from the shoulder to the hand. */
void pose_rotations(const Limb *limb, const ArmPose *pose, Rotation joints[ARM_DIGITS]);
