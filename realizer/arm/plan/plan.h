/* The steps of a plan, which planner.c runs, and the limits on a plan's work.
 *
 * One character's planning must not stall the others, so a plan that has done much work is finished
 * roughly, and the next one has to wait. Work is counted in calls of the solver and never by a
 * clock, so that the motion is the same on any machine. A unit is one call for an unconstrained
 * arm, which takes about a microsecond. A plan for a real sign uses some tens, and the hardest of
 * the random shows some thousands. */
#pragma once

#include "realizer/arm/ik/solver.h"
#include "realizer/arm/plan/arm.h"

/* One plan, or one call of speed_guard. `trajectories.counter` has its work so far. */
typedef struct {
    Trajectories trajectories;
    BmlTime now;
    Side dominant;  /* it has first use of the budget, so that a left-hander is a mirror image */
    bool is_casual; /* see arms_are_casual */
} Plan;

enum { MAX_SCAN_WORK = 1000, MAX_LATE_SCAN_WORK = 250, MAX_WORK_BEFORE_RETRY = 2000 };

static inline int plan_work(const Plan *plan) {
    return plan->trajectories.counter->work;
}

/* Whether the plan has enough work left to try another timing. */
static inline bool plan_may_retry(const Plan *plan) {
    return plan_work(plan) < MAX_WORK_BEFORE_RETRY;
}

/* The count of work at which a scan of an arm's future motion, begun now, must stop. */
static inline int plan_scan_limit(const Plan *plan) {
    return plan_work(plan) + (plan_may_retry(plan) ? MAX_SCAN_WORK : MAX_LATE_SCAN_WORK);
}

/* ---- key_pose.c ---- */

/* The cheapest pose, in arm space, that brings the goal's contact to its place. */
IkTarget key_pose_for(const Collider *collider, const ArmGoal *goal);

/* The cheapest pose with the wrist's target at `position`. A `hand` that is not NULL replaces an
 * orientation that the goal does not give in full. */
IkTarget key_pose_at(const Collider *collider, const ArmGoal *goal, Vector position,
                     const Rotation *hand);

/* ---- speed.c ---- */

typedef struct {
    float excess; /* the speed divided by the planner's limit, so over 1 is too fast */
    BmlTime time;
    BmlTime recheck_at; /* if the moves go on past the scan, when to plan again; or BML_NEVER */
    BmlTime guard_at;   /* when to call speed_guard if the moves stay as they are, or BML_NEVER */
} SpeedPeak;

/* The highest speed of any joint from now until the arm's moves arrive, as far as the plan's
 * budget allows. */
SpeedPeak speed_peak(const Plan *plan, Side side);

/* If a joint is about to turn too fast, this starts a CrossFade from the arm's present pose, which
 * holds the arm back and then lets it catch up. Returns when to call it again, or BML_NEVER. */
BmlTime speed_guard(const Plan *plan, Side side);

/* ---- moves.c ---- */

/* Solves the goal's handshape. Searches for the key pose at the goal's place if the changes call
 * for that, and then marks the place as changed. */
void moves_aim(Arm *arm, BmlTime now);

/* Starts the moves. If they would turn a joint too fast, the shortest are lengthened, for as long
 * as that helps. Returns the peak that remains. */
SpeedPeak moves_start(const Plan *plan, Arm *arm);

/* The highest peak of one arm or of two. */
SpeedPeak moves_peak(const Plan *plan, Arm *arms, int count);

/* Slows all the moves of one arm or of two together, by as much as their `peak` needs. */
void moves_slow_to_limit(const Plan *plan, Arm *arms, int count, SpeedPeak peak);

/* When the last move of a part of the goal arrives. */
BmlTime moves_arrival(const Arm *arm, GoalPart part);

/* ---- constellation.c ---- */

/* Sets the offset in each arm's goal, for the hands as they will be at `due`. If the body or its
 * own length keeps the source from getting there alone, the other hand moves to meet it. */
void constellation_solve(const Plan *plan, const Constellation *constellation, Arm pair[2],
                         BmlTime due);

/* The attachment, beginning `now`, that keeps this side's contact. Its kind may be none. */
Attachment constellation_attachment(const Constellation *constellation, Side side, BmlTime now);

/* ---- clearance.c ---- */

/* Moves the clearance tracks if need be, and sets `moved` to whether it did. The dominant hand
 * passes in front or above, when nothing else decides. `touching` is when a constellation makes the
 * fingers touch on purpose, or BML_NEVER. Returns when to call it again, or BML_NEVER. */
BmlTime clearance_plan(const Plan *plan, BmlTime touching, bool *moved);
