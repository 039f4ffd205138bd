/* BML 1.0's rule for behaviours that need the same part of the body at the same time. The earlier
 * block keeps the part. Within a block a required behaviour keeps it, or else the one listed first.
 * A gesture or pointing that names no hand moves to the free hand rather than be dropped. */
#pragma once

#include "bml/model/targets.h"
#include "bml/scheduler/task.h"

/* A `config` that sets the dominant hand. Times here are on the character's clock. */
typedef struct {
    BmlTime time;
    uint64_t block; /* its serial: at one instant, older blocks go first */
    Side side;
} DominantChange;

/* One behaviour's use of the parts that cannot be shared. */
typedef struct {
    unsigned parts; /* bits; 0 for a behaviour that only adds to others */
    BmlTime start, peak, relax, end;
    bool is_shift;
    const char *block_id; /* of an earlier block; or NULL, and then: */
    Task *task;
} Claim;

/* Where a script is played. */
typedef struct {
    uint64_t serial;
    const char *id;
    BmlTime start;
} Placement;

/* What a block has to fit in with. Add the changes of dominant hand first, and then the claims. The
 * caller frees both arrays. */
typedef struct {
    const TargetTable *targets;
    Side dominant; /* before the first of the changes */
    ARRAY(DominantChange) changes;
    ARRAY(Claim) claims;
} Occupancy;

/* Adds the changes of dominant hand from the script's `first_cue` on. */
void occupancy_add_changes(Occupancy *occupancy, const Script *script, size_t first_cue,
                           Placement placement);

/* Adds the claims of an earlier block that last beyond `time`. */
void occupancy_add_claims(Occupancy *occupancy, const Script *script, Placement placement,
                          BmlTime time);

/* Checks each task once, when it first has a time. Returns whether any was dropped or moved to the
 * other hand; the block must then be solved again. */
bool conflicts_settle(Scheduler *scheduler, Placement placement, Occupancy *occupancy,
                      Report *report);
