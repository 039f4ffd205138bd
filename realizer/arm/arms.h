/* Both arms. arms.c starts and releases behaviours, which changes the arms' goals, and planner.c
 * turns those changes into motion. */
#pragma once

#include "bml/timeline/block.h"
#include "realizer/arm/ik/solver.h"
#include "realizer/arm/plan/arm.h"

typedef struct {
    Arm sides[2];
    GestureConfig gesture_config;

    /* The latest one. It is solved again whenever a hand changes before it has arrived. */
    Constellation constellation;
    bool constellation_is_new; /* it has not been planned yet */

    BmlTime spine_matters_until; /* the end of the spine's last move that they must allow for */
    BmlTime plan_due;            /* even if nothing changes, or BML_NEVER */

    /* The budget: leaky buckets for the number of plans and for their work. Each is the time, on
     * the character's clock, at which it will be empty. */
    BmlTime plan_bucket, work_bucket;
} Arms;

void arms_init(Arms *arms, const BmlRig *rig);

/* Frees the strokes and the oscillations. The arms stay usable. */
void arms_clear(Arms *arms);

/* At each event, call arms_release, then any starts and interruptions, and then arms_plan.
 * `upcoming` is the next queued block, or NULL. */
void arms_release(Arms *arms, BmlTime now, const Block *upcoming);

/* Returns NULL, or a static sentence that gives the limit past which a hand ignored the gesture's
 * motion. The gesture's other parts still play. `block` is NULL for a gesture of low priority. */
const char *arms_start(Arms *arms, const Gesture *gesture, const Schedule *schedule,
                       const Block *block);

/* Starts a posture, which holds the whole arm as the gesture says, or lets it hang if the gesture
 * has no parts. A part that another kind of behaviour owns is left alone, though a shift still
 * changes the rest that it returns to. */
void arm_start_posture(Arm *arm, const Gesture *gesture, bool is_neutral, GestureConfig config,
                       const Schedule *schedule);

/* A target has moved to `point`, in the upper chest's T-pose space. */
void arm_follow(Arm *arm, int target, Position point, BmlTime now);
void arm_interrupt(Arm *arm, Interruption interruption);

/* Whether a shift has given the arm a pose to keep, other than its natural rest. */
bool arm_is_posed(const Arm *arm);

/* Whether nothing exact is asked of either hand, and neither is at the head. Their plans then leave
 * out small movements of the head, and are checked in longer steps. */
bool arms_are_casual(const Arms *arms);

/* `spine_redirected` says that the head or the trunk has begun a move that the arms must allow for.
 * Returns whether the trajectories may have changed at this instant. */
bool arms_plan(Arms *arms, Spine *spine, BmlTime now, bool spine_redirected);

BmlTime arms_next_event(const Arms *arms);

/* When both arms stop moving, or BML_NEVER while they have events to come. */
BmlTime arms_settle(const Arms *arms);

static inline Trajectories arms_trajectories(const Arms *arms, const Spine *spine) {
    return (Trajectories){.spine = spine,
                          .trajectories = {(Trajectory *)&arms->sides[0].trajectory,
                                           (Trajectory *)&arms->sides[1].trajectory}};
}
