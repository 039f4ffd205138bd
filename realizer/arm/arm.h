/* One arm's state: its goal, which behaviour owns each part of that goal, and when each is
 * released.
 *
 * Changes at one instant are collected and then planned together, because a location, an
 * orientation and a handshape that start at once decide the key pose between them.
 */
#pragma once

#include "bml/model/script.h"
#include "realizer/arm/plan/moves.h"

/* Pointing at a target that moves. A move that restarted at every update would never gather speed,
 * so each gets halfway before the next. */
typedef struct {
    Position point; /* given if the target has moved since the arm was last aimed */
    BmlTime next_aim;
    bool is_aiming; /* the current plan aims again, and so must not delay a release */
} TargetFollow;

typedef struct {
    const BmlRig *rig;
    Side side;
    ArmGoal goal, rest;
    ArmGoal former_rest; /* before a shift that may yet be interrupted */
    Owner owners[GOAL_PART_COUNT];
    bool in_constellation;
    BmlTime constellation_begun;
    BmlTime strokes_pruned; /* when finished strokes were last removed */
    TargetFollow follow;
    Changes changes;
    PlanState plan;
    Trajectory trajectory;
} Arm;

/* When the next queued block first uses an arm. */
typedef struct {
    uint64_t block;
    BmlTime time;       /* BML_NEVER if it does not */
    BmlTime place_time; /* of its first location, or else the same as `time` */
} NextUse;

#define NO_NEXT_USE ((NextUse){0, BML_NEVER, BML_NEVER})

void arm_init(Arm *arm, const BmlRig *rig, Side side);

/* Starts these `parts` of a gesture. `use` is how the gesture's block uses this hand, on the
 * character's clock. Returns NULL, or why a motion was ignored; see arms_start. */
const char *arm_start(Arm *arm, const Gesture *gesture, unsigned parts, GestureConfig config,
                      const Schedule *schedule, HandUse use);

/* Starts a posture, which holds the whole arm as the gesture says, or lets it hang if the gesture
 * has no parts. A part that another kind of behaviour owns is left alone, though a shift still
 * changes the rest that it returns to. */
void arm_start_posture(Arm *arm, const Gesture *gesture, GestureConfig config,
                       const Schedule *schedule);

/* A target has moved to `point`, in the upper chest's T-pose space. */
void arm_follow(Arm *arm, int target, Position point, BmlTime now);
void arm_interrupt(Arm *arm, Interruption interruption);

/* Returns to rest whatever is due. Call it at arm_next_event, before starting behaviours. */
void arm_release(Arm *arm, BmlTime now, NextUse next_use);

BmlTime arm_next_event(const Arm *arm);

/* When the arm stops moving, or BML_NEVER while it has events to come. */
BmlTime arm_settles(const Arm *arm);

/* ---- Steps of a plan, in this order ---- */

/* Updates the goal, if the target that the arm points at has moved and a new aim is due. */
void arm_aim_at_target(Arm *arm, BmlTime now);

bool arm_attachment_ends(const Arm *arm);

/* Ends the attachment. `pull`, the metres by which it is moving the wrist, then fades out. */
void arm_detach(Arm *arm, Vector pull, BmlTime now);
void arm_solve_handshape(Arm *arm);

/* Starts a new constellation's attachment, or with NULL, a new location's if it asks for one. */
void arm_attach(Arm *arm, const Attachment *to_other_hand, BmlTime now);

/* Delays each release until its move has arrived, so that a late move is still made in full. */
void arm_delay_releases(Arm *arm, ArmPlanner planner);
