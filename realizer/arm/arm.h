/* One arm: which behaviours hold it, what they ask, and when they let go.
 *
 * Changes at one instant are gathered and then planned together, because a location, an orientation
 * and a handshape that start at once decide the posture between them.
 */
#pragma once

#include "bml/model/script.h"
#include "realizer/arm/plan/moves.h"

/* Following a target that moves. A move that was begun afresh at every step would never get going,
 * so each is left to get halfway. */
typedef struct {
    Position point; /* where it has gone since the arm was last aimed, if anywhere */
    BmlTime next_aim;
    bool is_aiming; /* at this instant, which puts off no release */
} Pursuit;

typedef struct {
    const BmlRig *rig;
    Side side;
    ArmGoal goal, rest;
    ArmGoal former_rest; /* before a shift that may yet be interrupted */
    Lease leases[GOAL_PART_COUNT];
    bool is_constellation;       /* it has a share in a constellation */
    BmlTime constellation_begun; /* of that share */
    BmlTime strokes_swept;       /* when spent ones were last forgotten */
    Pursuit pursuit;
    Changes changes;
    Outlook outlook;
    Trajectory trajectory;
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

typedef struct {
    const Gesture *gesture;
    unsigned parts; /* those of it that are for this arm */
    GestureConfig gesture_config;
    const Schedule *schedule;
    HandUse use; /* this hand's in the gesture's block, on the character's clock */
} Assignment;

/* Returns NULL, or why a motion was ignored; see arms_start. */
const char *arm_start(Arm *arm, const Assignment *assignment);

/* For a posture: the whole arm is held as the gesture says, or with no parts left to hang. A part
 * that a behaviour is using is left to it, though a shift still changes what it will return to. */
void arm_assume(Arm *arm, const Gesture *gesture, GestureConfig gesture_config,
                const Schedule *schedule);

/* A target has moved to `point`, in the upper chest's T-pose space. */
void arm_follow(Arm *arm, int target, Position point, BmlTime now);
void arm_interrupt(Arm *arm, Interruption interruption);

/* Sends back to rest whatever is due. Call it at arm_next_event, before starting behaviours. */
void arm_release(Arm *arm, BmlTime now, Handover handover);

BmlTime arm_next_event(const Arm *arm);
BmlTime arm_settles(const Arm *arm);

/* ---- For planning, in this order ---- */

void arm_pursue(Arm *arm, BmlTime now);
void arm_shape_hand(Arm *arm);

/* Whether the changes end the arm's tether. Its `pull` then fades. */
bool arm_attachment_lapses(const Arm *arm);
void arm_let_go_of_attachment(Arm *arm, Vector pull, BmlTime now);

/* Ties a new constellation's tether, or with NULL, that of a new location if it asks for one. */
void arm_tie(Arm *arm, const Attachment *to_other_hand, BmlTime now);

/* A move that arrives late is still made in full: its release waits for it. */
void arm_await(Arm *arm, Situation situation);
