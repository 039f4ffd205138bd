#include "bml/scheduler/scheduler.h"

#include "bml/model/composite.h"
#include "bml/scheduler/solve.h"

/* With this much of a text synthesized or aligned, its later words are known long before they are
 * needed. */
static const BmlTime ample_speech = 10 * BML_SECOND;

static void list_playbacks(Scheduler *scheduler) {
    scheduler->playbacks.count = 0;
    ARRAY_FOREACH(task, scheduler->tasks) {
        if (task->playback && !task_is_dropped(task)) {
            ARRAY_PUSH(scheduler->playbacks, task->playback);
        }
    }
}

/* How much of each text must be timed before the block starts. A pinned behaviour can wait
 * for its word, but one that is under a constraint or in a cycle would start without it. */
static BmlTime speech_needed_to_start(const Scheduler *scheduler) {
    BmlTime needed = 0;
    ARRAY_FOREACH(task, scheduler->tasks) {
        if (task_is_constraint(task) || task->is_in_cycle) {
            return FOREVER;
        }
        needed = task->bindings.count > 0 ? ample_speech : needed;
    }
    return needed;
}

Scheduler *scheduler_create(Script *source, const char *block_id, const TargetTable *targets,
                            BmlTime now, Report *report) {
    Scheduler *scheduler = memory_allocate(sizeof *scheduler);
    scheduler->source = script_retain(source);
    ARRAY_FOREACH(behaviour, source->behaviours) {
        Task task = {.behaviour = behaviour, .times[SYNC_START] = BML_NEVER};
        if (behaviour->kind == KIND_SPEECH && behaviour->speech.voice_spec) {
            task.playback = playback_create(behaviour->speech.voice_spec, now, report);
        }
        ARRAY_PUSH(scheduler->tasks, task);
        scheduler->size += 1 + behaviour->pins.count;
        if (kind_is_composite(behaviour->kind)) {
            scheduler->size += behaviour->composite.script->behaviours.count;
        }
    }
    bind_all(scheduler, block_id, targets, report);
    list_playbacks(scheduler);
    BmlTime needed = speech_needed_to_start(scheduler);
    ARRAY_FOREACH(playback, scheduler->playbacks) {
        if (!(*playback)->voice_spec->is_stream) {
            (*playback)->wanted = later((*playback)->wanted, needed);
        }
    }
    return scheduler;
}

void scheduler_destroy(Scheduler *scheduler) {
    if (!scheduler) {
        return;
    }
    ARRAY_FOREACH(task, scheduler->tasks) {
        playback_destroy(task->playback);
        free(task->bindings.items);
    }
    free(scheduler->tasks.items);
    free(scheduler->order.items);
    free(scheduler->playbacks.items);
    script_release(scheduler->source);
    free(scheduler);
}

size_t scheduler_bytes(const Scheduler *scheduler) {
    size_t bytes =
        sizeof *scheduler + scheduler->source->bytes + scheduler->tasks.capacity * sizeof(Task);
    ARRAY_FOREACH(task, scheduler->tasks) {
        bytes += task->bindings.capacity * sizeof(Binding) +
                 (task->playback ? playback_bytes(task->playback) : 0);
    }
    return bytes;
}

/* ---- Solutions ---- */

void scheduler_fix_begun(Scheduler *scheduler, BmlTime elapsed) {
    ARRAY_FOREACH(task, scheduler->tasks) {
        if (task_is_dropped(task) || task->times[SYNC_START] > elapsed) {
            continue;
        }
        while (task->fixed_count < SYNC_COUNT && time_is_known(task->times[task->fixed_count])) {
            task->fixed_count++;
        }
        task->is_held_open |= task->fixed_count < SYNC_COUNT;
    }
}

void scheduler_free_paused(Scheduler *scheduler) {
    ARRAY_FOREACH(task, scheduler->tasks) {
        if (task->playback && task->playback->paused != BML_NEVER && task->fixed_count > 0) {
            task->fixed_count = SYNC_READY;
            task->times[SYNC_READY] = FOREVER;
        }
    }
}

static void add_to_script(const Scheduler *scheduler, const Task *task, Script *script) {
    Behaviour behaviour = task_behaviour(task);
    if (task->playback) {
        task->playback->due = behaviour.sync[SYNC_START];
    } else if (task->is_held_open || !time_is_known(behaviour.sync[SYNC_END])) {
        behaviour.hold_id = (uint16_t)(task - scheduler->tasks.items + 1);
        behaviour.releases_hold = true;
    }
    ARRAY_PUSH(script->behaviours, behaviour);
    if (kind_is_composite(behaviour.kind)) {
        composite_expand(&behaviour, script);
    }
}

Script *scheduler_solve(Scheduler *scheduler, BmlTime start, BmlTime now, Report *report) {
    scheduler->awaited_words = bind_words(scheduler, report);
    solve(scheduler, start, now, report);
    list_playbacks(scheduler);
    Script *script = script_create();
    script->source = script_retain(scheduler->source);
    script->rules = scheduler->source->rules;
    scheduler->is_final = scheduler->is_empty = true;
    ARRAY_FOREACH(task, scheduler->tasks) {
        scheduler->is_final &= !task_is_played(task) || time_is_known(task->times[SYNC_END]);
        scheduler->is_empty &= !task_is_played(task);
        if (task_is_played(task) && time_is_known(task->times[SYNC_START])) {
            add_to_script(scheduler, task, script);
        }
    }
    script_seal(script, 0);
    return script;
}

bool scheduler_lacks_required(const Scheduler *scheduler) {
    bool lacks = false;
    ARRAY_FOREACH(task, scheduler->tasks) {
        lacks |= task->is_failed && task->behaviour->is_required;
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

Script *schedule_alone(Script *script, Report *report) {
    if (!script->needs_scheduler) {
        return script_retain(script);
    }
    Scheduler *scheduler = scheduler_create(script, "", &(TargetTable){0}, 0, report);
    bind_other_blocks(scheduler, NULL, NULL, report);
    Script *solved = scheduler_solve(scheduler, 0, BML_NEVER, report);
    if (scheduler->is_empty || scheduler_lacks_required(scheduler)) {
        script_release(solved);
        solved = NULL;
    }
    scheduler_destroy(scheduler);
    return solved;
}
