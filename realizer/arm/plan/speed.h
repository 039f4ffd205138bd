/* Finds where an arm's planned motion turns a joint too fast.
 *
 * The planner's remedy is to slow the arm's moves (see moves.h). That cannot help when a turning
 * head or trunk pushes the hand, so speed_guard is the last resort.
 */
#pragma once

#include "realizer/arm/ik/solver.h"

typedef struct {
    float excess; /* the speed divided by the planner's limit, so over 1 is too fast */
    BmlTime time;
    BmlTime recheck_at; /* if the moves go on past the scan, when to plan again; or BML_NEVER */
    BmlTime guard_at;   /* when to call speed_guard if the moves stay as they are, or BML_NEVER */
} SpeedPeak;

/* The highest speed of any joint from `now` until the arm's moves arrive, as far as the plan's
 * budget allows. */
SpeedPeak speed_peak(const Trajectories *trajectories, Side side, BmlTime now);

/* If a joint is about to turn too fast, this starts a CrossFade from the arm's present pose, which
 * holds the arm back and then lets it catch up. Returns when to call it again, or BML_NEVER. */
BmlTime speed_guard(const Trajectories *trajectories, Side side, BmlTime now);
