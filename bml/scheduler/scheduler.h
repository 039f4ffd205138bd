/* The timing of a block that has references, voices, targets or named gestures.
 *
 *   draft script ──► ties.c: what each reference names ──► solve.c: when ──► a playable script
 *
 * Some times are known only once audio has arrived, here or in another block. So a plan is solved
 * again whenever it learns something, and gives a fresh script. What has begun keeps its times.
 */
#pragma once

#include "bml/model/playback.h"
#include "bml/model/script.h"
#include "bml/model/targets.h"
#include "bml/scheduler/claims.h"

typedef struct Scheduler Scheduler;

/* What came of looking for a point. */
typedef struct {
    enum { SIGHTING_NO_BEHAVIOUR, SIGHTING_NO_POINT, SIGHTING_FOUND } outcome;
    uint64_t block;       /* its serial, if it is another */
    const char *block_id; /* and its id */
    BmlTime time;         /* with the reference's offset; BML_NEVER while it is not known */
} Sighting;

/* What a plan can see of other blocks. */
typedef struct {
    /* In the block of the `last` sighting, or if that has none, in whichever the reference means.
     * The time is on the character's clock. */
    Sighting (*find)(void *context, const Reference *reference, Sighting last);
    void *context;
} Outside;

/* Retains the draft. Behaviours that cannot be played are dropped, each with a warning. */
Scheduler *scheduler_create(Script *draft, const char *block_id, const TargetTable *targets,
                            BmlTime now, Report *report);
void scheduler_destroy(Scheduler *scheduler);
size_t scheduler_bytes(const Scheduler *scheduler);

/* Its behaviours, with those inside named gestures, and their references: what solving costs. */
size_t scheduler_size(const Scheduler *scheduler);

/* Call it after a voice was fed. Returns whether that gave the time of a word that is referred to.
 */
bool scheduler_look_inside(Scheduler *scheduler, Report *report);

/* Once its block has started, call this before any of the rest. What has begun by then keeps its
 * times. */
void scheduler_note_time(Scheduler *scheduler, BmlTime elapsed);

bool scheduler_awaits_outside(const Scheduler *scheduler);

/* Asks after the points of other blocks that it still lacks. Returns whether it learnt anything. */
bool scheduler_look_outside(Scheduler *scheduler, Outside outside, Report *report);

/* Times the block for a `start` on the character's clock. Once it has started, pass `now`, by which
 * all that was due must have been handled; before that, BML_NEVER. The caller releases the script,
 * whose voices last only as long as the plan. */
Script *scheduler_solve(Scheduler *scheduler, BmlTime start, BmlTime now, Report *report);

/* By BML 1.0's rules. `claims` has those of earlier blocks, on the character's clock, and is added
 * to. Each behaviour is judged once, when it first has a time. Returns whether any was dropped, and
 * the plan must then be solved again. */
bool scheduler_settle_conflicts(Scheduler *scheduler, BmlTime start, Claims *claims,
                                const TargetTable *targets, Report *report);

/* Of the last solution. */
bool scheduler_is_final(const Scheduler *scheduler);
bool scheduler_has_nothing_left(const Scheduler *scheduler);
bool scheduler_lacks_required(const Scheduler *scheduler);

/* When all its voices can start, or BML_NEVER. */
BmlTime scheduler_ready(const Scheduler *scheduler);

typedef ARRAY(VoicePlayback *) VoicePlaybacks;

/* Those of the behaviours that are left, as listed. The plan owns them. */
const VoicePlaybacks *scheduler_playbacks(const Scheduler *scheduler);

/* A point of one of its behaviours, from the block's start. */
Sighting scheduler_find(const Scheduler *scheduler, const Reference *reference);

/* The same for a script that needs no plan. */
Sighting script_find_point(const Script *script, const Reference *reference);

/* A playable script for one with no voice, timed with nothing round it; NULL if nothing is left of
 * it. The caller releases it. */
Script *schedule_alone(Script *script, Report *report);
