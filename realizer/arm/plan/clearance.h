/* Keeps the hands out of each other.
 *
 * Pushing them apart frame by frame would flip as one passed the other's centre. So their paths are
 * scanned ahead, one direction is chosen for the whole overlap, and each arm's TRACK_CLEARANCE
 * moves it aside beforehand.
 */
#pragma once

#include "realizer/arm/ik/solver.h"

typedef struct {
    const Trajectories *trajectories;
    Side dominant; /* this hand passes in front or above, when nothing else decides */
    BmlTime now;
    BmlTime touching; /* when a constellation makes the fingers touch on purpose, or BML_NEVER */
} ClearanceJob;

/* Moves the clearance tracks if need be, and sets `moved` to whether it did. Returns when to call
 * it again, or BML_NEVER. */
BmlTime clearance_plan(ClearanceJob job, bool *moved);
