#include "bml/scheduler/bind.h"

#include "base/vocabulary.h"

#include <assert.h>
#include <stdio.h>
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

static void find_point(Task *task, Binding *binding, const Task *target, Report *report) {
    const Reference *reference = &binding->pin->reference;
    binding->point = point_find(task_points(target), reference);
    if (binding->point.mark) {
        playback_cite(target->playback, binding->point.mark);
    } else if (binding->point.status == POINT_ABSENT) {
        const char *nearest =
            is_worth_a_hint(report) ? nearest_point(task_points(target), reference->point) : NULL;
        task_fail(task, report, binding->pin->place, "\"%s\" has no %s \"%s%s%s\"",
                  excerpt(reference->behaviour).text,
                  target->playback ? "word or mark" : "sync point", excerpt(reference->point).text,
                  nearest ? "\"; the nearest is \"" : "", excerpt(nearest ? nearest : "").text);
    }
}

size_t bind_words(Scheduler *scheduler, Report *report) {
    size_t awaited = 0;
    ARRAY_FOREACH(task, scheduler->tasks) {
        ARRAY_FOREACH(binding, task->bindings) {
            if (binding->kind != BOUND_TO_TASK) {
                continue;
            }
            const Task *target = &scheduler->tasks.items[binding->task];
            if (binding->point.status != POINT_FOUND && !task->is_failed) {
                find_point(task, binding, target, report);
            }
            awaited += binding->point.status == POINT_AWAITED ||
                       (binding->point.mark &&
                        point_offset(task_points(target), binding->point) == BML_NEVER);
        }
    }
    return awaited;
}

static Binding binding_of(const Script *source, const char *block_id, const Pin *pin) {
    const Reference *reference = &pin->reference;
    Binding binding = {pin, BOUND_TO_NUMBER, NONE, .point.offset = pin->time,
                       .match.time = BML_NEVER};
    if (!reference->text) {
        return binding;
    }
    bool is_local = !reference->block ||
                    (source->rules == RULES_BML10 && strcmp(reference->block, block_id) == 0);
    binding.task = is_local ? script_index_of(source, reference->behaviour) : NONE;
    binding.point.offset = reference->offset;
    bool is_block_start = is_local && strcmp(reference->behaviour, "bml") == 0 &&
                          token_is(token_of(reference->point), "start");
    if (binding.task != NONE || !is_block_start) {
        binding.kind = binding.task != NONE ? BOUND_TO_TASK : BOUND_TO_OTHER_BLOCK;
    }
    return binding;
}

/* ---- Topological order, by a depth-first search ---- */

typedef struct {
    Scheduler *scheduler;
    Report *report;
    Binding **path; /* for each task that the search has entered, the binding that it follows */
    bool *is_ordered;
} Search;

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

static void report_cycle(const Search *search, int first) {
    Task *tasks = search->scheduler->tasks.items;
    char cycle[400];
    size_t used = 0;
    int index = first;
    do {
        const Binding *binding = search->path[index];
        assert(binding); /* the search has entered every task of the cycle */
        const Behaviour *behaviour = tasks[index].behaviour;
        used += (size_t)snprintf(cycle + used, sizeof cycle - used, "%s%s:%s is \"%s\"",
                                 used ? ", and " : "", excerpt(behaviour->id).text,
                                 sync_name(behaviour->kind, binding->pin->sync),
                                 excerpt(binding->pin->reference.text).text);
        index = binding->task;
    } while (index != first && used + 3 * sizeof(Excerpt) < sizeof cycle);
    if (!tasks[first].is_failed) {
        task_fail(&tasks[first], search->report, search->path[first]->pin->place,
                  "these references form a cycle: %s%s", cycle,
                  index == first ? "" : ", and so on");
    }
}

/* A cycle of behaviours need not be a cycle of points. If one behaviour is referred to at a point
 * before the point that it pins, it can start freely and stretch. This marks that pin as backward,
 * and returns whether there was one. */
static bool break_cycle(const Search *search, int first) {
    int index = first;
    do {
        const Binding *into = search->path[index];
        Binding *onward = search->path[into->task];
        index = into->task;
        if (onward != into && into->point.status == POINT_FOUND &&
            into->point.sync < onward->pin->sync &&
            search->scheduler->tasks.items[index].behaviour->kind != KIND_SPEECH) {
            onward->is_backward = true;
            return true;
        }
    } while (index != first);
    return false;
}

/* Returns false if a binding has been marked backward, and the search must begin again. */
static bool visit(const Search *search, int index) {
    assert(search->scheduler->tasks.items && (size_t)index < search->scheduler->tasks.count);
    Task *task = &search->scheduler->tasks.items[index];
    ARRAY_FOREACH(binding, task->bindings) {
        int target = binding->task;
        search->path[index] = binding;
        if (target == NONE || binding->is_backward || task->is_in_cycle ||
            search->is_ordered[target] || (target == index && may_refer_to_itself(task, binding))) {
            continue;
        }
        if (search->path[target] ? break_cycle(search, target) : !visit(search, target)) {
            return false;
        }
        if (!search->is_ordered[target] && search->scheduler->source->rules == RULES_BML10) {
            task->is_in_cycle = true;
        } else if (!search->is_ordered[target]) {
            report_cycle(search, target);
        }
    }
    search->is_ordered[index] = true;
    ARRAY_PUSH(search->scheduler->order, index);
    return true;
}

static bool try_to_order(Scheduler *scheduler, Report *report) {
    size_t count = scheduler->tasks.count;
    Search search = {scheduler, report, memory_allocate_array(count, sizeof(Binding *)),
                     memory_allocate_array(count, sizeof(bool))};
    bool is_done = true;
    scheduler->order.count = 0;
    for (int i = 0; i < (int)count && is_done; i++) {
        is_done = search.is_ordered[i] || visit(&search, i);
    }
    free((void *)search.path);
    free(search.is_ordered);
    return is_done;
}

void bind_all(Scheduler *scheduler, const char *block_id, const TargetTable *targets,
              Report *report) {
    ARRAY_FOREACH(task, scheduler->tasks) {
        if (task->behaviour->target_place) {
            check_target(task, targets, report);
        }
        ARRAY_FOREACH(pin, task->behaviour->pins) {
            ARRAY_PUSH(task->bindings, binding_of(scheduler->source, block_id, pin));
        }
    }
    bind_words(scheduler, report);
    while (!try_to_order(scheduler, report)) {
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
    return binding->kind == BOUND_TO_OTHER_BLOCK && binding->match.time == BML_NEVER &&
           !task->is_failed;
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
            binding->match = search(context, &wanted, last);
            binding->match.block_id =
                last.block_id ? last.block_id : memory_copy_text(binding->match.block_id);
            if (binding->match.outcome != MATCH_FOUND) {
                binding->match.time = BML_NEVER;
                fail_for_match(scheduler->source, task, binding, report);
            }
            has_learnt |= task->is_failed || binding->match.time != BML_NEVER;
        }
    }
    return has_learnt;
}
