/* Keeping the hands out of each other.
 *
 * Pushing them apart frame by frame would flip as one passed the other's middle. So their paths are
 * looked along beforehand, one way round is chosen for the whole encounter, and they move over in
 * good time: by their berths.
 */
#pragma once

#include "realizer/arm/ik/pose.h"

typedef struct {
    const Trajectories *trajectories;
    Side dominant; /* it passes in front or above, when nothing else decides */
    BmlTime now;
    BmlTime touching; /* when a constellation has the fingers touch on purpose, or BML_NEVER */
} Spacing;

/* Moves the berths if need be, and says so in `moved`. Returns when to call it again, or BML_NEVER.
 */
BmlTime spacing_plan(Spacing spacing, bool *moved);
