/* One arm: which behaviours hold it, what they ask, and when they let go.
 *
 * Changes at one instant are gathered and then planned together, because a location, an orientation
 * and a handshape that start at once decide the posture between them.
 */
#pragma once

#include "bml/script.h"
#include "realizer/arm/plan.h"

typedef struct {
    const BmlRig *rig;
    Side side;
    Wish wish, rest;
    Wish former_rest; /* before a shift that may yet be interrupted */
    Lease leases[WISH_PART_COUNT];
    Changes changes;
    Outlook outlook;
    Flight flight;
} Arm;

/* When the next queued block first needs this arm. */
typedef struct {
    uint64_t block;
    BmlTime time;       /* BML_NEVER if it does not */
    BmlTime place_time; /* of its first location, or else the same */
} Handover;

#define NO_HANDOVER ((Handover){0, BML_NEVER, BML_NEVER})

void arm_init(Arm *arm, const BmlRig *rig, Side side);
void arm_clear(Arm *arm);

/* `use` is this hand's in the gesture's block, on the character's clock. */
void arm_start(Arm *arm, const Gesture *gesture, const Schedule *schedule, bool is_dominant,
               HandUse use);
void arm_interrupt(Arm *arm, Interruption interruption);

/* At each event, call arm_release before starting behaviours, and arm_plan after.
 * A hand that rides on the head is planned again when the head is redirected. */
void arm_release(Arm *arm, BmlTime now, Handover handover);
void arm_plan(Arm *arm, BmlTime now, const Head *head, bool head_redirected);

BmlTime arm_next_event(const Arm *arm);
BmlTime arm_settles(const Arm *arm);

/* Normalized local rotations, from the shoulder to the fingertips. */
void arm_sample(const Arm *arm, const HeadPose *head, BmlTime time,
                Rotation joints[ARM_JOINT_COUNT]);
