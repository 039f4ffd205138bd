/* Adds the problem's edges to a network one rank at a time, the strongest first, so that an edge
 * only ever yields to a stronger one. A task whose hard edges cannot hold fails, and the problem is
 * then built again without it. Warnings are written last, so that they quote the times that are
 * played. */
#include "bml/scheduler/solve.h"

#include "bml/scheduler/problem.h"

#include <assert.h>

/* The edges that the network may visit in all the runs under one policy. Once those are spent, a
 * rigid run, which is the last resort, may still visit a few for each edge that it adds. That is
 * enough for a task that adapts to what it refers to. */
enum { BUDGET = 300000, VISITS_PER_EDGE = 12 };

/* Hard edges may be out by this much, since sums of rounded offsets are. */
static const BmlTime tolerance = BML_MILLISECOND;

/* An edge with this gap asks for nothing. */
static const BmlTime no_gap = INT64_MIN / 2;

/* ---- Adding edges ---- */

static void drop(Problem *problem, Task *task, Verdict verdict) {
    assert(!task->is_failed);
    task->is_failed = true;
    task->verdict = verdict;
    problem->outcome = RUN_AGAIN;
}

/* What one task has to do with the cycle that its edges have closed. */
typedef struct {
    StnEdge *pin; /* the last of the edges being added there that comes from a binding */
    bool has_floor, has_first_pin;
    bool is_instant; /* the cycle would hold if some move took no time */
    const Task *rival;
} Conflict;

/* The task's edges of a stronger rank may be in the cycle too, but the network's times rest on
 * those, so they cannot yield. */
static Conflict examine_cycle(const Stn *stn, const StnEdge *edges, size_t count) {
    const Task *task = edges->owner;
    Conflict conflict = {0};
    ARRAY_FOREACH(entry, stn->cycle) {
        StnEdge *edge = *entry;
        bool is_own = edge->owner == task;
        if (stn_edge_is_among(edge, edges, count) && edge->label &&
            (!conflict.pin || edge > conflict.pin)) {
            conflict.pin = edge;
        } else if (!is_own && task_is_constraint(edge->owner)) {
            conflict.rival = edge->owner;
        }
        conflict.has_floor |= is_own && edge->role == ROLE_FLOOR;
        conflict.has_first_pin |= edge->label && edge->label == task->bindings.items;
        conflict.is_instant |= edge->role == ROLE_NOT_INSTANT;
    }
    assert(conflict.pin); /* without its bindings, a task is consistent with anything */
    return conflict;
}

static char *list_other_pins(const Stn *stn, const StnEdge *own) {
    char list[400] = "";
    size_t used = 0;
    ARRAY_FOREACH(edge, stn->cycle) {
        const Binding *binding = (*edge)->label;
        if (binding && *edge != own && used + 2 * sizeof(Excerpt) < sizeof list) {
            used += (size_t)snprintf(list + used, sizeof list - used, ", %s",
                                     pin_name(binding->pin).text);
        }
    }
    return memory_copy_text(list);
}

/* A pin is no mistake if its time became known too late, or has passed in another block. */
static bool may_slip(const Problem *problem, const Binding *binding) {
    return problem->is_running ||
           (binding->is_in_other_block && binding_time(binding, problem->start) < problem->floor);
}

/* Moves a task's pins later, so that it starts at the floor and keeps its preparation. */
static void play_late(const Problem *problem, Task *task, StnEdge *edges, size_t count) {
    Sync first = task->bindings.items->pin->sync;
    BmlTime preparation = task->behaviour->kind == KIND_SPEECH ? 0 : task->pace[first];
    task->lateness = problem->stn.excess + preparation;
    for (StnEdge *edge = edges; edge < edges + count; edge++) {
        const Binding *binding = edge->label;
        if (binding && binding->task != task && may_slip(problem, binding)) {
            bool is_inward = edge->to == task->nodes[binding->pin->sync];
            edge->gap += is_inward ? task->lateness : -task->lateness;
        }
    }
}

/* For one task's edges, which have closed a cycle. Returns whether they are worth another try. */
static bool resolve_conflict(Problem *problem, StnEdge *edges, size_t count) {
    Task *task = edges->owner;
    Conflict conflict = examine_cycle(&problem->stn, edges, count);
    const Binding *binding = conflict.pin->label;

    /* What has begun cannot be dropped, and a pin that cannot be timed yet is judged later. */
    bool is_excused = task->fixed_count > 0 ||
                      (!task_is_constraint(task) && binding->pin->sync >= task->known_count);
    if (!is_excused && conflict.has_floor && conflict.has_first_pin &&
        conflict.pin->role == ROLE_PIN && task->lateness == 0 &&
        may_slip(problem, task->bindings.items)) {
        play_late(problem, task, edges, count);
        return true;
    }
    if (is_excused || (problem->stn.excess <= tolerance && !conflict.is_instant)) {
        conflict.pin->gap -= problem->stn.excess;
        return true;
    }
    if (task_is_constraint(task) && problem->is_rigid && !problem->scheduler->is_intricate) {
        problem->outcome = RUN_MUST_STRETCH;
    } else {
        char *others = list_other_pins(&problem->stn, conflict.pin);
        drop(problem, task, (Verdict){CAUSE_CONFLICT, binding, others, conflict.rival});
    }
    return false;
}

/* The edges of a task that is dropped stay in their array, but can no longer move anything. */
static void disarm_dropped(Problem *problem, StnEdge *edges, size_t count) {
    for (size_t i = 0; i < count && problem->outcome == RUN_AGAIN; i++) {
        if (i == 0 || edges[i].owner != edges[i - 1].owner) {
            task_follow_failures(edges[i].owner);
        }
        edges[i].gap = task_is_dropped(edges[i].owner) ? no_gap : edges[i].gap;
    }
}

static void grant_visits(Problem *problem, size_t edge_count) {
    if (problem->is_rigid) {
        problem->stn.budget = later(problem->stn.budget, VISITS_PER_EDGE * (int64_t)edge_count);
    }
}

/* For soft edges, which yield in proportion. If the budget runs out, a rigid run does without them,
 * since the pins and constraints still hold. */
static void add_together(Problem *problem, StnEdge *edges, size_t count) {
    grant_visits(problem, count);
    if (!stn_add_soft(&problem->stn, edges, count) && !problem->is_rigid) {
        problem->outcome = RUN_OVER_BUDGET;
    }
}

/* For one task's hard edges, which cost too much to add. Faults may have used up the budget, so the
 * first time only the task's pins are left out, and the run is made again without those faults. */
static void give_up(Problem *problem, StnEdge *edges, size_t count) {
    Task *task = edges->owner;
    problem->outcome = RUN_AGAIN;
    problem->has_run_out = true;
    if (problem->is_last_try && !task->is_failed) {
        drop(problem, task, (Verdict){.cause = CAUSE_BUDGET});
        return;
    }
    for (size_t i = 0; i < count; i++) {
        edges[i].gap = edges[i].label ? no_gap : edges[i].gap;
    }
    grant_visits(problem, count);
    stn_add(&problem->stn, edges, count);
}

/* Tries all the edges at once, and bisects by task to find each task whose edges conflict with
 * those before them. */
static void add_in_turn(Problem *problem, StnEdge *edges, size_t count) {
    if (problem->outcome > RUN_AGAIN) {
        return;
    }
    disarm_dropped(problem, edges, count);
    bool is_one_task = edges->owner == edges[count - 1].owner;
    if (is_one_task && !role_is_hard((Role)edges->role)) {
        add_together(problem, edges, count);
        return;
    }
    StnOutcome outcome = STN_CONSISTENT;
    do {
        grant_visits(problem, count);
        outcome = stn_add(&problem->stn, edges, count);
    } while (outcome == STN_INCONSISTENT && is_one_task && resolve_conflict(problem, edges, count));
    if (outcome == STN_OVER_BUDGET && !problem->is_rigid) {
        problem->outcome = RUN_OVER_BUDGET;
    } else if (outcome == STN_OVER_BUDGET && is_one_task) {
        give_up(problem, edges, count);
    } else if (outcome != STN_CONSISTENT && !is_one_task) {
        size_t split = count / 2;
        bool goes_up = edges[split].owner == edges->owner;
        while (edges[split].owner == edges[split - 1].owner) {
            split = goes_up ? split + 1 : split - 1;
        }
        add_in_turn(problem, edges, split);
        add_in_turn(problem, edges + split, count - split);
    }
}

/* Where a behaviour adapts to what it refers to, it hurries alone, and does not share that. */
static void add_rank(Problem *problem, Edges edges) {
    Role role = (Role)edges.items->role;
    bool is_in_turn =
        role_is_hard(role) || (role == ROLE_NO_HURRY && !problem->policy->is_symmetric);
    (is_in_turn ? add_in_turn : add_together)(problem, edges.items, edges.count);
}

/* ---- Runs ---- */

/* Gives the tasks their times, and drops those that would start past the limit. */
static void apply_times(Problem *problem) {
    ARRAY_FOREACH(entry, problem->scheduler->order) {
        Task *task = *entry;
        problem_apply(problem, task);
        BmlTime start = task->times[SYNC_START];
        task_follow_failures(task);
        if (!task->is_failed && task->fixed_count == 0 && task->bindings.count > 0 &&
            time_is_known(start) && start > MAX_SYNC_SECONDS * BML_SECOND) {
            drop(problem, task, (Verdict){.cause = CAUSE_TOO_LATE});
        }
    }
}

/* Returns false if a rigid run needs to stretch something, or an elastic one is over its budget. */
static bool run(Problem *problem, const Policy *policy, bool is_rigid) {
    problem->policy = policy;
    problem->is_rigid = is_rigid;
    problem->stn.budget = BUDGET;
    do {
        if (problem->has_run_out && !problem->is_last_try) {
            problem->is_last_try = true;
            problem->stn.budget = BUDGET;
        }
        problem_build(problem);
        problem->stn = stn_create(problem->node_count, problem->stn.budget);
        problem->outcome = RUN_DONE;
        for (int rank = UNRANKED + 1; rank < RANK_COUNT && problem->outcome == RUN_DONE; rank++) {
            problem_complete_rank(problem, rank);
            if (problem->ranks[rank].count > 0) {
                add_rank(problem, problem->ranks[rank]);
            }
        }
        if (problem->outcome == RUN_DONE) {
            apply_times(problem);
        }
        stn_clear(&problem->stn);
    } while (problem->outcome == RUN_AGAIN);
    return problem->outcome == RUN_DONE;
}

/* ---- Warnings ---- */

typedef struct {
    char text[2 * sizeof(Excerpt)];
} Description;

static Description describe(const Problem *problem, const Binding *binding) {
    Description result;
    double seconds = time_to_seconds(binding_time(binding, problem->start));
    if (binding->pin->reference.text) {
        snprintf(result.text, sizeof result.text, "%s (at %g)", pin_name(binding->pin).text,
                 seconds);
    } else {
        snprintf(result.text, sizeof result.text, "%g", seconds);
    }
    return result;
}

/* How long `second` is after `first`, or BML_NEVER. */
static BmlTime interval(const Problem *problem, const Binding *first, const Binding *second) {
    BmlTime from = binding_time(first, problem->start);
    BmlTime to = binding_time(second, problem->start);
    return from == BML_NEVER || to == BML_NEVER ? BML_NEVER : to - from;
}

/* This and the next return false if the times that are played do not show the conflict. */
static bool explain_constraint(const Problem *problem, Task *task, Report *report) {
    static const char *const words[] = {[RELATION_TOGETHER] = "at the same time as",
                                        [RELATION_BEFORE] = "before",
                                        [RELATION_AFTER] = "after"};
    const Task *rival = task->verdict.rival;
    const char *cause = problem->scheduler->is_intricate
                            ? "the block is too intricate to change any pace for it"
                            : "impossible timing";
    Relation relation = task->behaviour->relation;
    const Binding *first = task->bindings.items;
    ARRAY_FOREACH(binding, task->bindings) {
        BmlTime lead = interval(problem, first, binding);
        if (lead != BML_NEVER && ((relation != RELATION_BEFORE && lead < 0) ||
                                  (relation != RELATION_AFTER && lead > 0))) {
            task_fail(task, report, binding->pin->place, "%s: %s cannot be %s %s%s%s", cause,
                      describe(problem, binding).text, words[relation],
                      describe(problem, first).text, rival ? ", given the constraint at " : "",
                      rival ? rival->behaviour->place : "");
            return true;
        }
    }
    return false;
}

static bool explain_pins(const Problem *problem, Task *task, Report *report) {
    BehaviourKind kind = task->behaviour->kind;
    const Binding *first = task->bindings.items;
    bool is_speech = kind == KIND_SPEECH;
    for (const Binding *pair = first; pair + 1 < first + task->bindings.count; pair++) {
        if (interval(problem, pair, pair + 1) < (is_speech ? task->pace[SYNC_END] : 0)) {
            task_fail(task, report, pair[1].pin->place,
                      "impossible timing: %s is %s, which %s its %s, %s",
                      sync_name(kind, pair[1].pin->sync), describe(problem, pair + 1).text,
                      is_speech ? "is less than the speech's own length after" : "is before",
                      sync_name(kind, pair->pin->sync), describe(problem, pair).text);
            return true;
        }
    }
    BmlTime lead = task->pace[first->pin->sync];
    BmlTime time = binding_time(first, problem->start);
    if (time >= problem->floor + (is_speech ? lead : 0)) {
        return false;
    }
    task_fail(
        task, report, first->pin->place,
        "impossible timing: %s is %s, so it would have to begin %g seconds before its block does",
        sync_name(kind, first->pin->sync), describe(problem, first).text,
        time_to_seconds(problem->floor + lead - time));
    return true;
}

static void explain_conflict(const Problem *problem, Task *task, Report *report) {
    const Verdict *verdict = &task->verdict;
    const Pin *pin = verdict->binding->pin;
    if (task->is_in_cycle && problem->scheduler->is_intricate) {
        task_fail(task, report, task->behaviour->place,
                  "its references form a cycle, in a block that is too intricate to solve");
    } else if (task->is_in_cycle) {
        task_fail(task, report, pin->place, "these references form a cycle: %s%s",
                  pin_name(pin).text, verdict->others);
    } else if (task_is_constraint(task)) {
        if (problem->policy->is_symmetric || !explain_constraint(problem, task, report)) {
            task_fail(task, report, pin->place,
                      "impossible timing: these times cannot all hold: %s, %s%s",
                      pin_name(task->bindings.items->pin).text, pin_name(pin).text,
                      verdict->others);
        }
    } else if (!explain_pins(problem, task, report)) {
        task_fail(task, report, pin->place, "impossible timing: %s cannot be %s%s%s",
                  sync_name(task->behaviour->kind, pin->sync), pin_name(pin).text,
                  *verdict->others ? ", given" : "", verdict->others + (*verdict->others == ','));
    }
}

static void warn_of_lateness(const Problem *problem, Task *task, Report *report) {
    const Binding *first = task->bindings.items;
    report->subject = task->behaviour->id;
    report->category = FAULT_TIMING;
    report_add(report, PATH_WHOLE(first->pin->place), "%s %s; the behaviour is %g seconds behind",
               problem->is_running ? "its times were known too late to keep to"
                                   : "its block starts too late to keep to",
               describe(problem, first).text, time_to_seconds(task->lateness));
    report->subject = NULL;
    report->category = FAULT_OTHER;
    task->is_late = true;
}

static void report_verdict(const Problem *problem, Task *task, Report *report) {
    Verdict verdict = task->verdict;
    if (verdict.cause == CAUSE_ORPHANED) {
        const Pin *pin = verdict.binding->pin;
        task_fail(task, report, pin->place, "%s is a point of a behaviour that is dropped",
                  pin_name(pin).text);
    } else if (verdict.cause == CAUSE_CONFLICT) {
        explain_conflict(problem, task, report);
    } else if (verdict.cause == CAUSE_TOO_LATE) {
        task_fail(task, report, task->bindings.items->pin->place,
                  "this is past the limit of %d seconds", MAX_SYNC_SECONDS);
    } else if (verdict.cause == CAUSE_BUDGET) {
        task_fail(task, report, task->behaviour->place, "the block is too intricate to solve");
    } else if (task->lateness > tolerance && !task->is_late) {
        warn_of_lateness(problem, task, report);
    }
    free(verdict.others);
    task->verdict = (Verdict){0};
}

void solve(Scheduler *scheduler, BmlTime start, BmlTime now, Report *report) {
    bool is_running = now != BML_NEVER;
    assert(!is_running || now >= start);
    BmlTime floor = later(scheduler->source->delay, is_running ? now - start + 1 : 0);
    Problem problem = {scheduler, start, floor, .is_running = is_running};
    const Policy *policy =
        scheduler->source->rules == RULES_BML10 ? &rules_bml10_policy : &rules_json_policy;
    if (!scheduler->is_intricate && (policy->is_symmetric || !run(&problem, policy, true))) {
        scheduler->is_intricate = !run(&problem, policy, false);
    }
    if (scheduler->is_intricate) {
        run(&problem, &rules_json_policy, true);
    }
    assert(problem.outcome == RUN_DONE);
    ARRAY_FOREACH(task, scheduler->order) {
        report_verdict(&problem, *task, report);
    }
    for (int rank = 0; rank < RANK_COUNT; rank++) {
        free(problem.ranks[rank].items);
    }
}
