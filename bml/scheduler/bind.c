#include "bml/scheduler/bind.h"

#include "base/vocabulary.h"

#include <assert.h>
#include <string.h>

/* Finding the nearest name is slow, and one message may have a thousand faults. */
static bool is_worth_a_hint(const Report *report) {
    const size_t most_hints = 4;
    return report->issues.count < most_hints;
}

static void check_target(Task *task, const TargetTable *targets, Report *report) {
    const char *place = task->behaviour->target_place;
    const char *name = behaviour_aim_target(task->behaviour)->name;
    if (targets_find(targets, name)) {
        return;
    }
    if (!is_worth_a_hint(report)) {
        task_fail(task, report, place, "unknown target \"%s\"", name);
        return;
    }
    Nearest nearest = {.token = token_of(name)};
    ARRAY_FOREACH(target, targets->placed) {
        nearest_offer(&nearest, target->name);
    }
    nearest_offer_words(&nearest, &gaze_targets);
    task_fail(
        task, report, place,
        "unknown target \"%s\"; the nearest is \"%s\" (a \"target\" message places a new one)",
        name, nearest.name);
}

/* ---- Points of this block ---- */

static const char *nearest_point(PointSet set, const char *wanted) {
    const size_t most_offered = 200;
    Nearest nearest = {.token = token_of(wanted)};
    const Marks *marks = set.marks ? set.marks : &(Marks){0};
    for (size_t i = 0; i < marks_count(marks) && i < most_offered; i++) {
        size_t count = marks->marks.count;
        nearest_offer(&nearest,
                      (i < count ? marks->marks.items[i] : marks->words.items[i - count])->name);
    }
    for (Sync sync = SYNC_START; sync < SYNC_COUNT; sync++) {
        if (sync_name(set.kind, sync)) {
            nearest_offer(&nearest, sync_name(set.kind, sync));
        }
    }
    return nearest.name ? nearest.name : "";
}

static void find_point(Task *task, Binding *binding, Report *report) {
    const Task *target = binding->task;
    const Reference *reference = &binding->pin->reference;
    binding->point = point_find(task_points(target), reference);
    if (binding->point.mark) {
        playback_report_word(target->playback, binding->point.mark);
    } else if (binding->point.status == POINT_ABSENT) {
        const char *nearest =
            is_worth_a_hint(report) ? nearest_point(task_points(target), reference->point) : NULL;
        task_fail(task, report, binding->pin->place, "\"%s\" has no %s \"%s%s%s\"",
                  excerpt(reference->behaviour).text,
                  target->playback ? "word or mark" : "sync point", excerpt(reference->point).text,
                  nearest ? "\"; the nearest is \"" : "", excerpt(nearest ? nearest : "").text);
    }
}

static bool is_cut_off(const Binding *binding) {
    const VoicePlayback *playback =
        binding->task && binding->point.mark ? binding->task->playback : NULL;
    return playback && playback->voice->was_cut &&
           binding->point.mark->time >= playback->voice->length;
}

size_t bind_words(Scheduler *scheduler, Report *report) {
    size_t awaited = 0;
    ARRAY_FOREACH(task, scheduler->tasks) {
        ARRAY_FOREACH(binding, task->bindings) {
            if (binding->task && binding->point.status != POINT_FOUND && !task->is_failed) {
                find_point(task, binding, report);
            }
            if (is_cut_off(binding) && !task->is_failed && task->fixed_count < SYNC_COUNT) {
                task_fail(task, report, binding->pin->place,
                          "another speech cut \"%s\" off before \"%s\"",
                          excerpt(binding->pin->reference.behaviour).text,
                          excerpt(binding->pin->reference.point).text);
            }
            awaited += binding->point.status == POINT_AWAITED ||
                       (binding->point.mark &&
                        point_offset(task_points(binding->task), binding->point) == BML_NEVER);
        }
    }
    return awaited;
}

static Binding binding_of(const Scheduler *scheduler, const char *block_id, const Pin *pin) {
    const Script *source = scheduler->source;
    const Reference *reference = &pin->reference;
    Binding binding = {pin, .point.offset = pin->time, .match.time = BML_NEVER};
    if (!reference->text) {
        return binding;
    }
    bool is_local = !reference->block ||
                    (source->rules == RULES_BML10 && strcmp(reference->block, block_id) == 0);
    int index = is_local ? script_index_of(source, reference->behaviour) : NONE;
    bool is_block_start = is_local && strcmp(reference->behaviour, "bml") == 0 &&
                          token_is(token_of(reference->point), "start");
    binding.task = index == NONE ? NULL : &scheduler->tasks.items[index];
    binding.is_in_other_block = index == NONE && !is_block_start;
    binding.point.offset = reference->offset;
    return binding;
}

/* ---- Topological order, by a depth-first search ---- */

/* A pin may refer to the start of its own behaviour, or to an earlier point that is pinned. */
static bool may_refer_to_itself(const Task *task, const Binding *binding) {
    Sync named = sync_named(task->behaviour->kind, binding->pin->reference.point);
    bool is_allowed =
        named == SYNC_START && binding == task->bindings.items && binding->pin->sync > SYNC_START;
    for (const Binding *other = task->bindings.items; other < binding; other++) {
        is_allowed |= other->pin->sync == named;
    }
    return is_allowed;
}

static void report_cycle(Task *first, Report *report) {
    char cycle[400];
    size_t used = 0;
    const Task *task = first;
    do {
        assert(task->followed); /* the search has entered every task of the cycle */
        const Pin *pin = task->followed->pin;
        used += (size_t)snprintf(cycle + used, sizeof cycle - used, "%s%s:%s is %s",
                                 used ? ", and " : "", excerpt(task->behaviour->id).text,
                                 sync_name(task->behaviour->kind, pin->sync), pin_name(pin).text);
        task = task->followed->task;
    } while (task != first && used + 3 * sizeof(Excerpt) < sizeof cycle);
    task_fail(first, report, first->followed->pin->place, "these references form a cycle: %s%s",
              cycle, task == first ? "" : ", and so on");
}

/* A cycle of behaviours need not be a cycle of points. If one behaviour is referred to at a point
 * before the point that it pins, it can start freely and stretch. This marks that pin as backward,
 * and returns whether there was one. */
static bool break_cycle(const Task *first) {
    const Task *task = first;
    do {
        const Binding *into = task->followed;
        task = into->task;
        Binding *onward = task->followed;
        if (onward != into && into->point.status == POINT_FOUND &&
            into->point.sync < onward->pin->sync && task->behaviour->kind != KIND_SPEECH) {
            onward->is_backward = true;
            return true;
        }
    } while (task != first);
    return false;
}

/* Returns false if a binding has been marked backward, and the search must begin again. */
static bool visit(Scheduler *scheduler, Task *task, Report *report) {
    ARRAY_FOREACH(binding, task->bindings) {
        Task *target = binding->task;
        task->followed = binding;
        if (!target || binding->is_backward || task->is_in_cycle || target->is_ordered ||
            (target == task && may_refer_to_itself(task, binding))) {
            continue;
        }
        if (target->followed ? break_cycle(target) : !visit(scheduler, target, report)) {
            task->followed = NULL;
            return false;
        }
        if (!target->is_ordered && scheduler->source->rules == RULES_BML10) {
            task->is_in_cycle = true;
        } else if (!target->is_ordered && !target->is_failed) {
            report_cycle(target, report);
        }
    }
    task->is_ordered = true;
    ARRAY_PUSH(scheduler->order, task);
    return true;
}

static bool try_to_order(Scheduler *scheduler, Report *report) {
    ARRAY_FOREACH(task, scheduler->tasks) {
        if (!task->is_ordered && !visit(scheduler, task, report)) {
            return false;
        }
    }
    return true;
}

void bind_all(Scheduler *scheduler, const char *block_id, const TargetTable *targets,
              Report *report) {
    ARRAY_FOREACH(task, scheduler->tasks) {
        if (task->behaviour->target_place) {
            check_target(task, targets, report);
        }
        ARRAY_FOREACH(pin, task->behaviour->pins) {
            ARRAY_PUSH(task->bindings, binding_of(scheduler, block_id, pin));
        }
    }
    bind_words(scheduler, report);
    while (!try_to_order(scheduler, report)) {
        ARRAY_FOREACH(task, scheduler->order) {
            (*task)->is_ordered = false;
            (*task)->followed = NULL;
        }
        scheduler->order.count = 0;
    }
    assert(scheduler->order.count == scheduler->tasks.count);
}

/* ---- Points of other blocks ---- */

static void fail_for_unknown_id(const Script *source, Task *task, const Pin *pin, Report *report) {
    const Reference *reference = &pin->reference;
    Nearest nearest = {.token = token_of(reference->behaviour)};
    for (size_t i = 0; i < source->named.count && !reference->block && is_worth_a_hint(report);
         i++) {
        if (source->named.items[i] != task->behaviour) {
            nearest_offer(&nearest, source->named.items[i]->id);
        }
    }
    const char *where = source->rules == RULES_BML10 && !reference->block
                            ? "that is played in this block"
                            : "in this block or a running, queued or recent one";
    task_fail(task, report, pin->place, "%s names nothing %s%s%s%s", pin_name(pin).text, where,
              nearest.name ? "; the nearest id here is \"" : "",
              excerpt(nearest.name ? nearest.name : "").text, nearest.name ? "\"" : "");
}

static void fail_for_match(const Script *source, Task *task, const Binding *binding,
                           Report *report) {
    static const char *const causes[] = {
        [MATCH_REMOVED] = "was removed before its time was known",
        [MATCH_CUT_OFF] = "was never reached, because its block was stopped",
        [MATCH_FORGOTTEN] =
            "is not among the points that are remembered of its block, which has ended",
    };
    const Pin *pin = binding->pin;
    if (binding->match.outcome == MATCH_NO_BEHAVIOUR) {
        fail_for_unknown_id(source, task, pin, report);
    } else if (binding->match.outcome == MATCH_NO_POINT) {
        task_fail(task, report, pin->place, "\"%s\" has no sync point, word or mark \"%s\"",
                  excerpt(pin->reference.behaviour).text, excerpt(pin->reference.point).text);
    } else {
        task_fail(task, report, pin->place, "%s %s", pin_name(pin).text,
                  causes[binding->match.outcome]);
    }
}

static bool awaits_other_block(const Task *task, const Binding *binding) {
    return binding->is_in_other_block && binding->match.time == BML_NEVER && !task->is_failed;
}

bool bind_awaits_other_blocks(const Scheduler *scheduler) {
    bool awaits = false;
    ARRAY_FOREACH(task, scheduler->tasks) {
        ARRAY_FOREACH(binding, task->bindings) {
            awaits |= awaits_other_block(task, binding);
        }
    }
    return awaits;
}

/* Under BML's rules, "a:end" never means a behaviour of another block: it means "a:bml:end". */
static Reference qualified(Rules rules, Reference reference) {
    if (rules == RULES_BML10 && !reference.block) {
        reference.block = reference.behaviour;
        reference.behaviour = (char *)"bml";
    }
    return reference;
}

bool bind_other_blocks(Scheduler *scheduler, BlockSearch search, const void *context,
                       Report *report) {
    bool has_learnt = false;
    ARRAY_FOREACH(task, scheduler->tasks) {
        ARRAY_FOREACH(binding, task->bindings) {
            if (!awaits_other_block(task, binding)) {
                continue;
            }
            Match last = binding->match;
            Reference wanted = qualified(scheduler->source->rules, binding->pin->reference);
            binding->match = search ? search(context, &wanted, last) : last;
            if (binding->match.outcome != MATCH_FOUND) {
                binding->match.time = BML_NEVER;
                fail_for_match(scheduler->source, task, binding, report);
            }
            has_learnt |= task->is_failed || binding->match.time != BML_NEVER;
        }
    }
    return has_learnt;
}

bool bind_forget_times(Scheduler *scheduler, BmlTime now,
                       bool (*has_moved)(const void *context, uint64_t handle),
                       const void *context) {
    bool has_forgotten = false;
    ARRAY_FOREACH(task, scheduler->tasks) {
        ARRAY_FOREACH(binding, task->bindings) {
            Match *match = &binding->match;
            if (task->fixed_count == 0 && match->handle && match->time != BML_NEVER &&
                match->time > now && has_moved(context, match->handle)) {
                match->time = BML_NEVER;
                has_forgotten = true;
            }
        }
    }
    return has_forgotten;
}
