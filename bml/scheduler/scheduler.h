/* Times a block that has references, constraints, voices, targets or named gestures.
 *
 *   source script ──► bind.c ──► problem.c ──► solve.c ──► conflicts.c ──► a script to play
 *                     names      ranked edges  times       (BML's rules)
 *
 * Some times are known only once audio has arrived, in this block or in another. So the block is
 * solved again whenever such a time becomes known, and each solution is a new script. A behaviour
 * that has begun keeps the times that it had. */
#pragma once

#include "bml/scheduler/bind.h"
#include "bml/scheduler/conflicts.h"

/* Retains `source`. Each behaviour that names something unknown is dropped, with a warning. */
Scheduler *scheduler_create(Script *source, const char *block_id, const TargetTable *targets,
                            BmlTime now, Report *report);
void scheduler_destroy(Scheduler *scheduler);
size_t scheduler_bytes(const Scheduler *scheduler);

/* Fixes the known times of the behaviours that have begun, `elapsed` after the block's start. Once
 * the block is running, call this before anything that may change the solution. */
void scheduler_fix_begun(Scheduler *scheduler, BmlTime elapsed);

/* Call it after that, when a voice has been paused: its end is no longer fixed. */
void scheduler_free_paused(Scheduler *scheduler);

/* Times the block for a `start` on the character's clock. If it is running, pass `now`, by which
 * every cue that was due has been handled; otherwise pass BML_NEVER. The caller releases the
 * script, whose voices last only as long as the scheduler. */
Script *scheduler_solve(Scheduler *scheduler, BmlTime start, BmlTime now, Report *report);

/* Whether something that is required has failed. */
bool scheduler_lacks_required(const Scheduler *scheduler);

/* When all of its voices can start, on the character's clock, or BML_NEVER. */
BmlTime scheduler_ready(const Scheduler *scheduler);

/* The voices of the behaviours that are left, as listed. The scheduler owns them. */
static inline const VoicePlaybacks *scheduler_playbacks(const Scheduler *scheduler) {
    return &scheduler->playbacks;
}

/* Times a script that has no voice, with no targets and no other blocks. Returns NULL if nothing is
 * left of it. The caller releases the result. */
Script *schedule_alone(Script *script, Report *report);
