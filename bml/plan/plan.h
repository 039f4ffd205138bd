/* The timing of a block that has references, voices, targets or named gestures.
 *
 *   draft script ──► ties.c: what each reference names ──► solve.c: when ──► a playable script
 *
 * Some times are known only once audio has arrived, here or in another block. So a plan is solved
 * again whenever it learns something, and gives a fresh script. What has begun keeps its times.
 */
#pragma once

#include "bml/plan/claims.h"
#include "bml/plan/recital.h"
#include "bml/plan/world.h"
#include "bml/script.h"

typedef struct Plan Plan;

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
Plan *plan_create(Script *draft, const char *block_id, const World *world, BmlTime now,
                  Report *report);
void plan_destroy(Plan *plan);
size_t plan_bytes(const Plan *plan);

/* Its behaviours, with those inside named gestures, and their references: what solving costs. */
size_t plan_size(const Plan *plan);

/* Call it after a voice was fed. Returns whether that gave the time of a word that is referred to.
 */
bool plan_look_inside(Plan *plan, Report *report);

/* Once its block has started, call this before any of the rest. What has begun by then keeps its
 * times. */
void plan_note_time(Plan *plan, BmlTime elapsed);

bool plan_awaits_outside(const Plan *plan);

/* Asks after the points of other blocks that it still lacks. Returns whether it learnt anything. */
bool plan_look_outside(Plan *plan, Outside outside, Report *report);

/* Times the block for a `start` on the character's clock. Once it has started, pass `now`, by which
 * all that was due must have been handled; before that, BML_NEVER. The caller releases the script,
 * whose voices last only as long as the plan. */
Script *plan_solve(Plan *plan, BmlTime start, BmlTime now, Report *report);

/* By BML 1.0's rules. `claims` has those of earlier blocks, on the character's clock, and is added
 * to. Each behaviour is judged once, when it first has a time. Returns whether any was dropped, and
 * the plan must then be solved again. */
bool plan_settle_conflicts(Plan *plan, BmlTime start, Claims *claims, const World *world,
                           Report *report);

/* Of the last solution. */
bool plan_is_final(const Plan *plan);
bool plan_has_nothing_left(const Plan *plan);
bool plan_lacks_required(const Plan *plan);

/* When all its voices can start, or BML_NEVER. */
BmlTime plan_ready(const Plan *plan);

typedef ARRAY(Recital *) Recitals;

/* Those of the behaviours that are left, as listed. The plan owns them. */
const Recitals *plan_recitals(const Plan *plan);

/* A point of one of its behaviours, from the block's start. */
Sighting plan_find(const Plan *plan, const Reference *reference);

/* The same for a script that needs no plan. */
Sighting script_find_point(const Script *script, const Reference *reference);

/* A playable script for one with no voice, timed with nothing round it; NULL if nothing is left of
 * it. The caller releases it. */
Script *plan_alone(Script *script, Report *report);
