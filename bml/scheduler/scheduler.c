#include "base/vocabulary.h"
#include "bml/model/routine.h"
#include "bml/scheduler/acts.h"

/* With this much of a text synthesized, its later words are known long before they are needed. */
static const BmlTime enough_to_time_by = 10 * BML_SECOND;

static void check_target(Act *act, const TargetTable *targets, Report *report) {
    const char *name = behaviour_focus(act->behaviour)->name;
    if (targets_find(targets, name)) {
        return;
    }
    if (!is_worth_a_hint(report)) {
        act_fail(act, report, act->behaviour->target_place, "unknown target \"%s\"", name);
        return;
    }
    Nearest nearest = {.token = token_of(name)};
    for (size_t i = 0; i < targets->placed.count; i++) {
        nearest_offer(&nearest, targets->placed.items[i].name);
    }
    nearest_offer_words(&nearest, &gaze_targets);
    act_fail(act, report, act->behaviour->target_place,
             "unknown target \"%s\"; the nearest is \"%s\" (a \"target\" message places a new one)",
             name, nearest.name);
}

static void list_playbacks(Scheduler *scheduler) {
    scheduler->playbacks.count = 0;
    ARRAY_FOREACH(act, scheduler->acts) {
        if (act->playback && !act_is_dropped(act)) {
            ARRAY_PUSH(scheduler->playbacks, act->playback);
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
static BmlTime speech_needed_to_start(const Scheduler *scheduler) {
    BmlTime needed = 0;
    ARRAY_FOREACH(act, scheduler->acts) {
        if (act->behaviour->kind == KIND_CONSTRAINT || act->is_in_cycle) {
            return FOREVER;
        }
        needed = act->ties.count > 0 ? enough_to_time_by : needed;
    }
    return needed;
}

Scheduler *scheduler_create(Script *draft, const char *block_id, const TargetTable *targets,
                            BmlTime now, Report *report) {
    Scheduler *scheduler = memory_allocate(sizeof *scheduler);
    scheduler->draft = script_retain(draft);
    ARRAY_FOREACH(behaviour, draft->behaviours) {
        Act act = {.behaviour = behaviour};
        forget_times(&act);
        if (behaviour->kind == KIND_SPEECH && behaviour->speech.voice_spec) {
            act.playback = playback_create(behaviour->speech.voice_spec, now, report);
        }
        if (behaviour->target_place) {
            check_target(&act, targets, report);
        }
        ARRAY_PUSH(scheduler->acts, act);
    }
    ties_create(scheduler, block_id, report);
    list_playbacks(scheduler);
    BmlTime needed = speech_needed_to_start(scheduler);
    ARRAY_FOREACH(playback, scheduler->playbacks) {
        if ((*playback)->voice->source == SOURCE_TEXT) {
            (*playback)->wanted = later((*playback)->wanted, needed);
        }
    }
    return scheduler;
}

void scheduler_destroy(Scheduler *scheduler) {
    if (!scheduler) {
        return;
    }
    ARRAY_FOREACH(act, scheduler->acts) {
        playback_destroy(act->playback);
        ARRAY_FOREACH(tie, act->ties) {
            free((char *)tie->sighting.block_id);
        }
        free(act->ties.items);
    }
    free(scheduler->acts.items);
    free(scheduler->order.items);
    free(scheduler->playbacks.items);
    script_release(scheduler->draft);
    free(scheduler);
}

size_t scheduler_bytes(const Scheduler *scheduler) {
    size_t bytes =
        sizeof *scheduler + scheduler->draft->bytes + scheduler->acts.capacity * sizeof(Act);
    ARRAY_FOREACH(act, scheduler->acts) {
        bytes +=
            act->ties.capacity * sizeof(Tie) + (act->playback ? playback_bytes(act->playback) : 0);
    }
    return bytes;
}

size_t scheduler_size(const Scheduler *scheduler) {
    size_t size = scheduler->acts.count;
    ARRAY_FOREACH(act, scheduler->acts) {
        const Behaviour *behaviour = act->behaviour;
        size +=
            act->ties.count +
            (kind_is_routine(behaviour->kind) ? behaviour->routine.script->behaviours.count : 0);
    }
    return size;
}

/* ---- Solutions ---- */

bool scheduler_look_inside(Scheduler *scheduler, Report *report) {
    ties_bind(scheduler, report);
    return ties_count_awaited(scheduler) != scheduler->awaited_ties;
}

void scheduler_note_time(Scheduler *scheduler, BmlTime elapsed) {
    ARRAY_FOREACH(act, scheduler->acts) {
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

static void add_to_script(const Scheduler *scheduler, const Act *act, Script *script) {
    Behaviour behaviour = *act->behaviour;
    behaviour.is_borrowed = true;
    for (Sync sync = SYNC_START; sync < SYNC_COUNT; sync++) {
        behaviour.sync[sync] = act->points[sync].time;
    }
    if (act->playback) {
        behaviour.speech.playback = act->playback;
        act->playback->due = behaviour.sync[SYNC_START];
    } else if (act->is_held_open || !time_is_known(behaviour.sync[SYNC_END])) {
        behaviour.holder = (uint16_t)(act - scheduler->acts.items + 1);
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

Script *scheduler_solve(Scheduler *scheduler, BmlTime start, BmlTime now, Report *report) {
    bool has_started = now != BML_NEVER;
    ties_bind(scheduler, report);
    scheduler->awaited_ties = ties_count_awaited(scheduler);
    acts_solve(scheduler, start, later(scheduler->draft->delay, has_started ? now - start + 1 : 0),
               has_started, report);
    list_playbacks(scheduler);
    Script *script = script_create();
    script->source = script_retain(scheduler->draft);
    script->rules = scheduler->draft->rules;
    ARRAY_FOREACH(act, scheduler->acts) {
        if (is_played(act) && time_is_known(act->points[SYNC_START].time)) {
            add_to_script(scheduler, act, script);
        }
    }
    script_seal(script, 0);
    return script;
}

bool scheduler_is_final(const Scheduler *scheduler) {
    bool is_final = true;
    ARRAY_FOREACH(act, scheduler->acts) {
        is_final &= !is_played(act) || time_is_known(act->points[SYNC_END].time);
    }
    return is_final;
}

bool scheduler_has_nothing_left(const Scheduler *scheduler) {
    bool has_something = false;
    ARRAY_FOREACH(act, scheduler->acts) {
        has_something |= is_played(act);
    }
    return !has_something;
}

bool scheduler_lacks_required(const Scheduler *scheduler) {
    bool lacks = false;
    ARRAY_FOREACH(act, scheduler->acts) {
        lacks |= act->is_failed && act->behaviour->is_required;
    }
    return lacks;
}

BmlTime scheduler_ready(const Scheduler *scheduler) {
    BmlTime time = 0;
    ARRAY_FOREACH(playback, scheduler->playbacks) {
        time = later(time, (*playback)->ready);
    }
    return time;
}

const VoicePlaybacks *scheduler_playbacks(const Scheduler *scheduler) {
    return &scheduler->playbacks;
}

static Sighting find_nothing(void *context, const Reference *reference, Sighting last) {
    (void)context;
    (void)reference;
    return last;
}

Script *schedule_alone(Script *script, Report *report) {
    if (!script->is_draft) {
        return script_retain(script);
    }
    Scheduler *scheduler = scheduler_create(script, "", &(TargetTable){0}, 0, report);
    scheduler_look_outside(scheduler, (Outside){.find = find_nothing}, report);
    Script *solved = scheduler_solve(scheduler, 0, BML_NEVER, report);
    if (scheduler_has_nothing_left(scheduler) || scheduler_lacks_required(scheduler)) {
        script_release(solved);
        solved = NULL;
    }
    scheduler_destroy(scheduler);
    return solved;
}
