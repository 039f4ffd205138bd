#include "bml/json/fields/spelling.h"
#include "bml/lexicon/routine.h"
#include "bml/plan/acts.h"

/* With this much of a text synthesized, its later words are known long before they are needed. */
static const BmlTime enough_to_time_by = 10 * BML_SECOND;

static void check_target(Act *act, const World *world, Report *report) {
    const char *name = behaviour_focus(act->behaviour)->name;
    if (world_find(world, name)) {
        return;
    }
    if (!is_worth_a_hint(report)) {
        act_fail(act, report, act->behaviour->target_place, "unknown target \"%s\"", name);
        return;
    }
    Nearest nearest = {.token = token_of(name)};
    for (size_t i = 0; i < world->placed.count; i++) {
        nearest_offer(&nearest, world->placed.items[i].name);
    }
    nearest_offer_words(&nearest, &gaze_targets);
    act_fail(act, report, act->behaviour->target_place,
             "unknown target \"%s\"; the nearest is \"%s\" (a \"target\" message places a new one)",
             name, nearest.name);
}

static void list_recitals(Plan *plan) {
    plan->recitals.count = 0;
    ARRAY_FOREACH(act, plan->acts) {
        if (act->recital && !act_is_dropped(act)) {
            ARRAY_PUSH(plan->recitals, act->recital);
        }
    }
}

static void forget_times(Act *act) {
    for (Sync sync = SYNC_START; sync < SYNC_COUNT; sync++) {
        act->points[sync] = (Point){BML_NEVER, NONE};
    }
}

/* A pin can wait for its time. What is under a constraint, or in a cycle, would start without it.
 */
static BmlTime speech_needed_to_start(const Plan *plan) {
    BmlTime needed = 0;
    ARRAY_FOREACH(act, plan->acts) {
        if (act->behaviour->kind == KIND_CONSTRAINT || act->is_in_cycle) {
            return FOREVER;
        }
        needed = act->ties.count > 0 ? enough_to_time_by : needed;
    }
    return needed;
}

Plan *plan_create(Script *draft, const char *block_id, const World *world, BmlTime now,
                  Report *report) {
    Plan *plan = memory_allocate(sizeof *plan);
    plan->draft = script_retain(draft);
    ARRAY_FOREACH(behaviour, draft->behaviours) {
        Act act = {.behaviour = behaviour};
        forget_times(&act);
        if (behaviour->kind == KIND_SPEECH && behaviour->speech.voicing) {
            act.recital = recital_create(behaviour->speech.voicing, now, report);
        }
        if (behaviour->target_place) {
            check_target(&act, world, report);
        }
        ARRAY_PUSH(plan->acts, act);
    }
    ties_create(plan, block_id, report);
    list_recitals(plan);
    BmlTime needed = speech_needed_to_start(plan);
    ARRAY_FOREACH(recital, plan->recitals) {
        if ((*recital)->voice->source == SOURCE_TEXT) {
            (*recital)->wanted = later((*recital)->wanted, needed);
        }
    }
    return plan;
}

void plan_destroy(Plan *plan) {
    if (!plan) {
        return;
    }
    ARRAY_FOREACH(act, plan->acts) {
        recital_destroy(act->recital);
        ARRAY_FOREACH(tie, act->ties) {
            free((char *)tie->sighting.block_id);
        }
        free(act->ties.items);
    }
    free(plan->acts.items);
    free(plan->order.items);
    free(plan->recitals.items);
    script_release(plan->draft);
    free(plan);
}

size_t plan_bytes(const Plan *plan) {
    size_t bytes = sizeof *plan + plan->draft->bytes + plan->acts.capacity * sizeof(Act);
    ARRAY_FOREACH(act, plan->acts) {
        bytes +=
            act->ties.capacity * sizeof(Tie) + (act->recital ? recital_bytes(act->recital) : 0);
    }
    return bytes;
}

size_t plan_size(const Plan *plan) {
    size_t size = plan->acts.count;
    ARRAY_FOREACH(act, plan->acts) {
        const Behaviour *behaviour = act->behaviour;
        size +=
            act->ties.count +
            (kind_is_routine(behaviour->kind) ? behaviour->routine.script->behaviours.count : 0);
    }
    return size;
}

/* ---- Solutions ---- */

bool plan_look_inside(Plan *plan, Report *report) {
    ties_bind(plan, report);
    return ties_count_awaited(plan) != plan->awaited_ties;
}

void plan_note_time(Plan *plan, BmlTime elapsed) {
    ARRAY_FOREACH(act, plan->acts) {
        if (act_is_dropped(act) || act->points[SYNC_START].time > elapsed) {
            continue;
        }
        while (act->fixed_points < SYNC_COUNT &&
               time_is_known(act->points[act->fixed_points].time)) {
            act->points[act->fixed_points++].root = NONE;
        }
        act->is_held_open |= act->fixed_points < SYNC_COUNT;
    }
}

static void add_to_script(const Plan *plan, const Act *act, Script *script) {
    Behaviour behaviour = *act->behaviour;
    behaviour.is_borrowed = true;
    for (Sync sync = SYNC_START; sync < SYNC_COUNT; sync++) {
        behaviour.sync[sync] = act->points[sync].time;
    }
    if (act->recital) {
        behaviour.speech.recital = act->recital;
        act->recital->due = behaviour.sync[SYNC_START];
    } else if (act->is_held_open || !time_is_known(behaviour.sync[SYNC_END])) {
        behaviour.holder = (uint16_t)(act - plan->acts.items + 1);
        behaviour.releases_holder = true;
    }
    ARRAY_PUSH(script->behaviours, behaviour);
    if (kind_is_routine(behaviour.kind)) {
        routine_expand(&behaviour, script);
    }
}

static bool is_played(const Act *act) {
    return !act_is_dropped(act) && act->behaviour->kind != KIND_CONSTRAINT;
}

Script *plan_solve(Plan *plan, BmlTime start, BmlTime now, Report *report) {
    bool has_started = now != BML_NEVER;
    ties_bind(plan, report);
    plan->awaited_ties = ties_count_awaited(plan);
    acts_solve(plan, start, later(plan->draft->delay, has_started ? now - start + 1 : 0),
               has_started, report);
    list_recitals(plan);
    Script *script = script_create();
    script->source = script_retain(plan->draft);
    script->rules = plan->draft->rules;
    ARRAY_FOREACH(act, plan->acts) {
        if (is_played(act) && time_is_known(act->points[SYNC_START].time)) {
            add_to_script(plan, act, script);
        }
    }
    script_seal(script, 0);
    return script;
}

bool plan_is_final(const Plan *plan) {
    bool is_final = true;
    ARRAY_FOREACH(act, plan->acts) {
        is_final &= !is_played(act) || time_is_known(act->points[SYNC_END].time);
    }
    return is_final;
}

bool plan_has_nothing_left(const Plan *plan) {
    bool has_something = false;
    ARRAY_FOREACH(act, plan->acts) {
        has_something |= is_played(act);
    }
    return !has_something;
}

bool plan_lacks_required(const Plan *plan) {
    bool lacks = false;
    ARRAY_FOREACH(act, plan->acts) {
        lacks |= act->is_failed && act->behaviour->is_required;
    }
    return lacks;
}

BmlTime plan_ready(const Plan *plan) {
    BmlTime time = 0;
    ARRAY_FOREACH(recital, plan->recitals) {
        time = later(time, (*recital)->ready);
    }
    return time;
}

const Recitals *plan_recitals(const Plan *plan) {
    return &plan->recitals;
}

static Sighting find_nothing(void *context, const Reference *reference, Sighting last) {
    (void)context;
    (void)reference;
    return last;
}

Script *plan_alone(Script *script, Report *report) {
    if (!script->is_draft) {
        return script_retain(script);
    }
    Plan *plan = plan_create(script, "", &(World){0}, 0, report);
    plan_look_outside(plan, (Outside){.find = find_nothing}, report);
    Script *solved = plan_solve(plan, 0, BML_NEVER, report);
    if (plan_has_nothing_left(plan) || plan_lacks_required(plan)) {
        script_release(solved);
        solved = NULL;
    }
    plan_destroy(plan);
    return solved;
}
