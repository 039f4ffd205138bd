/* Adds the problem's edges to a network one rank at a time, the strongest first, so that an edge
 * only ever yields to a stronger one. A task whose hard edges cannot hold fails, and the problem is
 * then built again without it. Warnings are written last, so that they quote the times that are
 * played. */
#include "bml/scheduler/solve.h"

#include "bml/scheduler/problem.h"

#include <assert.h>
#include <stdio.h>

/* The edges that the network may visit in all the runs under one policy. Once those are spent, a
 * rigid run, which is the last resort, may still visit a few for each edge that it adds. That is
 * enough for a task that adapts to what it refers to. */
enum { BUDGET = 300000, VISITS_PER_EDGE = 12 };

/* Hard edges may be out by this much, since sums of rounded offsets are. */
static const BmlTime tolerance = BML_MILLISECOND;

typedef struct {
    enum { CAUSE_NONE, CAUSE_CONFLICT, CAUSE_TOO_LATE, CAUSE_BUDGET } cause; /* of its failure */
    const Binding *binding; /* in a conflict: the task's own, */
    char *others;           /* the names of the other pins, each after a comma; owned */
    const Task *rival;      /* and another constraint, or NULL */
    BmlTime lateness;       /* of a task that plays later than its pins say */
} Verdict;

typedef enum { RUN_DONE, RUN_AGAIN, RUN_MUST_STRETCH, RUN_OVER_BUDGET } RunOutcome;

typedef struct {
    Problem problem;
    Stn stn;
    Verdict *verdicts; /* one for each task */
    bool is_running;
    RunOutcome outcome;
} Solver;

static Task *task_at(const Solver *solver, int index) {
    return &solver->problem.scheduler->tasks.items[index];
}

/* ---- Adding edges ---- */

static void drop(Solver *solver, int index, Verdict verdict) {
    assert(!task_at(solver, index)->is_failed);
    task_at(solver, index)->is_failed = true;
    solver->verdicts[index] = verdict;
    solver->outcome = RUN_AGAIN;
}

/* What one task has to do with the cycle that its edges have closed. */
typedef struct {
    StnEdge *pin; /* the task's last edge there that comes from a binding, or NULL */
    bool has_floor, has_first_pin;
    bool is_instant; /* the cycle would hold if some move took no time */
    const Task *rival;
} Conflict;

static Conflict examine_cycle(const Solver *solver, int index) {
    Conflict conflict = {0};
    ARRAY_FOREACH(entry, solver->stn.cycle) {
        StnEdge *edge = *entry;
        bool is_own = edge->owner == index;
        conflict.pin =
            is_own && edge->label && (!conflict.pin || edge > conflict.pin) ? edge : conflict.pin;
        conflict.has_floor |= is_own && edge->role == ROLE_FLOOR;
        conflict.has_first_pin |=
            edge->label && edge->label == task_at(solver, index)->bindings.items;
        conflict.is_instant |= edge->role == ROLE_NOT_INSTANT;
        if (!is_own && task_is_constraint(task_at(solver, edge->owner))) {
            conflict.rival = task_at(solver, edge->owner);
        }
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
static bool may_slip(const Solver *solver, const Binding *binding) {
    const Problem *problem = &solver->problem;
    return solver->is_running ||
           (binding->kind == BOUND_TO_OTHER_BLOCK &&
            binding_time(problem->scheduler, binding, problem->start) < problem->floor);
}

/* Moves a task's pins later, so that it starts at the floor and keeps its preparation. */
static void play_late(Solver *solver, int index, StnEdge *edges, size_t count) {
    const Task *task = task_at(solver, index);
    const Variables *own = &solver->problem.variables[index];
    BmlTime preparation =
        task->behaviour->kind == KIND_SPEECH ? 0 : own->pace[task->bindings.items->pin->sync];
    BmlTime lateness = solver->verdicts[index].lateness = solver->stn.excess + preparation;
    for (StnEdge *edge = edges; edge < edges + count; edge++) {
        const Binding *binding = edge->label;
        if (binding && binding->task != index && may_slip(solver, binding)) {
            edge->gap += edge->to == own->nodes[binding->pin->sync] ? lateness : -lateness;
        }
    }
}

/* For one task's edges, which have closed a cycle. Returns whether they are worth another try. */
static bool resolve_conflict(Solver *solver, StnEdge *edges, size_t count) {
    int index = edges->owner;
    const Task *task = task_at(solver, index);
    Conflict conflict = examine_cycle(solver, index);
    const Binding *binding = conflict.pin->label;

    /* What has begun cannot be dropped, and a pin that cannot be timed yet is judged later. */
    bool is_excused = task->fixed_count > 0 ||
                      (!task_is_constraint(task) &&
                       binding->pin->sync >= solver->problem.variables[index].known_count);
    if (!is_excused && conflict.has_floor && conflict.has_first_pin &&
        conflict.pin->role == ROLE_PIN && solver->verdicts[index].lateness == 0 &&
        may_slip(solver, task->bindings.items)) {
        play_late(solver, index, edges, count);
        return true;
    }
    if (is_excused || (solver->stn.excess <= tolerance && !conflict.is_instant)) {
        conflict.pin->gap -= solver->stn.excess;
        return true;
    }
    if (task_is_constraint(task) && solver->problem.is_rigid &&
        !solver->problem.scheduler->is_intricate) {
        solver->outcome = RUN_MUST_STRETCH;
    } else {
        drop(solver, index,
             (Verdict){CAUSE_CONFLICT, binding, list_other_pins(&solver->stn, conflict.pin),
                       .rival = conflict.rival});
    }
    return false;
}

/* The edges of a task that is dropped stay in their array, but can no longer move anything. */
static void disarm_dropped(Solver *solver, StnEdge *edges, size_t count) {
    for (size_t i = 0; i < count && solver->outcome == RUN_AGAIN; i++) {
        if (i == 0 || edges[i].owner != edges[i - 1].owner) {
            problem_follow_failures(&solver->problem, edges[i].owner);
        }
        edges[i].gap =
            task_is_dropped(task_at(solver, edges[i].owner)) ? INT64_MIN / 2 : edges[i].gap;
    }
}

static void grant_visits(Solver *solver, size_t edge_count) {
    if (solver->problem.is_rigid) {
        solver->stn.budget = later(solver->stn.budget, VISITS_PER_EDGE * (int64_t)edge_count);
    }
}

/* For soft edges, which yield in proportion. If the budget runs out, a rigid run does without them,
 * since the pins and constraints still hold. */
static void add_together(Solver *solver, StnEdge *edges, size_t count) {
    grant_visits(solver, count);
    if (!stn_add_soft(&solver->stn, edges, count) && !solver->problem.is_rigid) {
        solver->outcome = RUN_OVER_BUDGET;
    }
}

/* For one task's hard edges, which cost too much to add. */
static void give_up(Solver *solver, const StnEdge *edges, size_t count) {
    for (const StnEdge *edge = edges; edge < edges + count; edge++) {
        if (edge->label && !task_at(solver, edge->owner)->is_failed) {
            drop(solver, edge->owner, (Verdict){.cause = CAUSE_BUDGET});
        }
    }
}

/* Tries all the edges at once, and bisects by task to find each task whose edges conflict with
 * those before them. */
static void add_in_turn(Solver *solver, StnEdge *edges, size_t count) {
    if (solver->outcome > RUN_AGAIN) {
        return;
    }
    disarm_dropped(solver, edges, count);
    bool is_one_task = edges->owner == edges[count - 1].owner;
    if (is_one_task && !role_is_hard((Role)edges->role)) {
        add_together(solver, edges, count);
        return;
    }
    StnOutcome outcome = STN_CONSISTENT;
    do {
        grant_visits(solver, count);
        outcome = stn_add(&solver->stn, edges, count);
    } while (outcome == STN_INCONSISTENT && is_one_task && resolve_conflict(solver, edges, count));
    if (outcome == STN_OVER_BUDGET && !solver->problem.is_rigid) {
        solver->outcome = RUN_OVER_BUDGET;
    } else if (outcome == STN_OVER_BUDGET && is_one_task) {
        give_up(solver, edges, count);
    } else if (outcome != STN_CONSISTENT && !is_one_task) {
        size_t split = count / 2;
        bool goes_up = edges[split].owner == edges->owner;
        while (edges[split].owner == edges[split - 1].owner) {
            split = goes_up ? split + 1 : split - 1;
        }
        add_in_turn(solver, edges, split);
        add_in_turn(solver, edges + split, count - split);
    }
}

/* Where a behaviour adapts to what it refers to, it hurries alone, and does not share that. */
static void add_rank(Solver *solver, Edges edges) {
    Role role = (Role)edges.items->role;
    bool is_in_turn =
        role_is_hard(role) || (role == ROLE_NO_HURRY && !solver->problem.policy->is_symmetric);
    (is_in_turn ? add_in_turn : add_together)(solver, edges.items, edges.count);
}

/* ---- Runs ---- */

static void drop_those_past_the_limit(Solver *solver) {
    ARRAY_FOREACH(index, solver->problem.scheduler->order) {
        const Task *task = task_at(solver, *index);
        problem_follow_failures(&solver->problem, *index);
        if (!task->is_failed && task->fixed_count == 0 && task->bindings.count > 0 &&
            time_is_known(task->times[SYNC_START]) &&
            task->times[SYNC_START] > MAX_SYNC_SECONDS * BML_SECOND) {
            drop(solver, *index, (Verdict){.cause = CAUSE_TOO_LATE});
        }
    }
}

static void run_once(Solver *solver) {
    Problem *problem = &solver->problem;
    problem_build(problem);
    for (size_t i = 0; i < problem->scheduler->tasks.count; i++) {
        solver->verdicts[i].lateness = 0;
    }
    solver->stn = stn_create(problem->node_count, solver->stn.budget);
    solver->outcome = RUN_DONE;
    for (int rank = UNRANKED + 1; rank < RANK_COUNT && solver->outcome == RUN_DONE; rank++) {
        problem_complete_rank(problem, &solver->stn, rank);
        if (problem->ranks[rank].count > 0) {
            add_rank(solver, problem->ranks[rank]);
        }
    }
    if (solver->outcome == RUN_DONE) {
        problem_apply(problem, &solver->stn);
        drop_those_past_the_limit(solver);
    }
    stn_clear(&solver->stn);
}

static RunOutcome run(Solver *solver, const Policy *policy, bool is_rigid) {
    solver->problem.policy = policy;
    solver->problem.is_rigid = is_rigid;
    solver->stn.budget = BUDGET;
    do {
        run_once(solver);
    } while (solver->outcome == RUN_AGAIN);
    return solver->outcome;
}

/* ---- Warnings ---- */

static BmlTime time_of(const Solver *solver, const Binding *binding) {
    return binding_time(solver->problem.scheduler, binding, solver->problem.start);
}

typedef struct {
    char text[2 * sizeof(Excerpt)];
} Description;

static Description describe(const Solver *solver, const Binding *binding) {
    Description result;
    double seconds = time_to_seconds(time_of(solver, binding));
    if (binding->pin->reference.text) {
        snprintf(result.text, sizeof result.text, "%s (at %g)", pin_name(binding->pin).text,
                 seconds);
    } else {
        snprintf(result.text, sizeof result.text, "%g", seconds);
    }
    return result;
}

/* How long `second` is after `first`, or BML_NEVER. */
static BmlTime interval(const Solver *solver, const Binding *first, const Binding *second) {
    BmlTime from = time_of(solver, first);
    BmlTime to = time_of(solver, second);
    return from == BML_NEVER || to == BML_NEVER ? BML_NEVER : to - from;
}

/* This and the next return false if the times that are played do not show the conflict. */
static bool explain_constraint(const Solver *solver, Task *task, const Task *rival,
                               Report *report) {
    static const char *const words[] = {[RELATION_TOGETHER] = "at the same time as",
                                        [RELATION_BEFORE] = "before",
                                        [RELATION_AFTER] = "after"};
    Relation relation = task->behaviour->relation;
    const Binding *first = task->bindings.items;
    ARRAY_FOREACH(binding, task->bindings) {
        BmlTime lead = interval(solver, first, binding);
        if (lead != BML_NEVER && ((relation != RELATION_BEFORE && lead < 0) ||
                                  (relation != RELATION_AFTER && lead > 0))) {
            task_fail(task, report, binding->pin->place, "%s: %s cannot be %s %s%s%s",
                      solver->problem.scheduler->is_intricate
                          ? "the block is too intricate to change any pace for it"
                          : "impossible timing",
                      describe(solver, binding).text, words[relation], describe(solver, first).text,
                      rival ? ", given the constraint at " : "",
                      rival ? rival->behaviour->place : "");
            return true;
        }
    }
    return false;
}

static bool explain_pins(const Solver *solver, Task *task, const BmlTime *pace, Report *report) {
    BehaviourKind kind = task->behaviour->kind;
    const Binding *first = task->bindings.items;
    for (const Binding *pair = first; pair + 1 < first + task->bindings.count; pair++) {
        if (interval(solver, pair, pair + 1) < (kind == KIND_SPEECH ? pace[SYNC_END] : 0)) {
            task_fail(task, report, pair[1].pin->place,
                      "impossible timing: %s is %s, which %s its %s, %s",
                      sync_name(kind, pair[1].pin->sync), describe(solver, pair + 1).text,
                      kind == KIND_SPEECH ? "is less than the speech's own length after"
                                          : "is before",
                      sync_name(kind, pair->pin->sync), describe(solver, pair).text);
            return true;
        }
    }
    BmlTime lead = pace[first->pin->sync];
    if (time_of(solver, first) >= solver->problem.floor + (kind == KIND_SPEECH ? lead : 0)) {
        return false;
    }
    task_fail(
        task, report, first->pin->place,
        "impossible timing: %s is %s, so it would have to begin %g seconds before its block does",
        sync_name(kind, first->pin->sync), describe(solver, first).text,
        time_to_seconds(solver->problem.floor + lead - time_of(solver, first)));
    return true;
}

static void explain_conflict(const Solver *solver, int index, Report *report) {
    Task *task = task_at(solver, index);
    const Verdict *verdict = &solver->verdicts[index];
    const Pin *pin = verdict->binding->pin;
    if (task->is_in_cycle && solver->problem.scheduler->is_intricate) {
        task_fail(task, report, task->behaviour->place,
                  "its references form a cycle, in a block that is too intricate to solve");
    } else if (task->is_in_cycle) {
        task_fail(task, report, pin->place, "these references form a cycle: %s%s",
                  pin_name(pin).text, verdict->others);
    } else if (task_is_constraint(task)) {
        if (solver->problem.policy->is_symmetric ||
            !explain_constraint(solver, task, verdict->rival, report)) {
            task_fail(task, report, pin->place,
                      "impossible timing: these times cannot all hold: %s, %s%s",
                      pin_name(task->bindings.items->pin).text, pin_name(pin).text,
                      verdict->others);
        }
    } else if (!explain_pins(solver, task, solver->problem.variables[index].pace, report)) {
        task_fail(task, report, pin->place, "impossible timing: %s cannot be %s%s%s",
                  sync_name(task->behaviour->kind, pin->sync), pin_name(pin).text,
                  *verdict->others ? ", given" : "", verdict->others + (*verdict->others == ','));
    }
}

static void warn_of_lateness(const Solver *solver, Task *task, BmlTime lateness, Report *report) {
    const Binding *first = task->bindings.items;
    report->subject = task->behaviour->id;
    report->category = FAULT_TIMING;
    report_add(report, PATH_WHOLE(first->pin->place), "%s %s; the behaviour is %g seconds behind",
               solver->is_running ? "its times were known too late to keep to"
                                  : "its block starts too late to keep to",
               describe(solver, first).text, time_to_seconds(lateness));
    report->subject = NULL;
    report->category = FAULT_OTHER;
    task->is_late = true;
}

static void report_verdict(const Solver *solver, int index, Report *report) {
    Task *task = task_at(solver, index);
    const Verdict *verdict = &solver->verdicts[index];
    const Binding *orphaned = solver->problem.variables[index].orphaned;
    if (orphaned) {
        task_fail(task, report, orphaned->pin->place,
                  "%s is a point of a behaviour that is dropped", pin_name(orphaned->pin).text);
    } else if (verdict->cause == CAUSE_CONFLICT) {
        explain_conflict(solver, index, report);
    } else if (verdict->cause == CAUSE_TOO_LATE) {
        task_fail(task, report, task->bindings.items->pin->place,
                  "this is past the limit of %d seconds", MAX_SYNC_SECONDS);
    } else if (verdict->cause == CAUSE_BUDGET) {
        task_fail(task, report, task->behaviour->place, "the block is too intricate to solve");
    } else if (verdict->lateness > tolerance && !task->is_late) {
        warn_of_lateness(solver, task, verdict->lateness, report);
    }
}

void solve(Scheduler *scheduler, BmlTime start, BmlTime floor, bool is_running, Report *report) {
    size_t count = scheduler->tasks.count;
    const Policy *policy =
        scheduler->source->rules == RULES_BML10 ? &rules_bml10_policy : &rules_json_policy;
    Solver solver = {
        {scheduler, start, floor, .variables = memory_allocate_array(count, sizeof(Variables))},
        .verdicts = memory_allocate_array(count, sizeof(Verdict)),
        .is_running = is_running};
    if (!scheduler->is_intricate &&
        (policy->is_symmetric || run(&solver, policy, true) == RUN_MUST_STRETCH)) {
        scheduler->is_intricate = run(&solver, policy, false) == RUN_OVER_BUDGET;
    }
    if (scheduler->is_intricate) {
        run(&solver, &rules_json_policy, true);
    }
    assert(solver.outcome == RUN_DONE);
    ARRAY_FOREACH(index, scheduler->order) {
        report_verdict(&solver, *index, report);
        free(solver.verdicts[*index].others);
    }
    for (int rank = 0; rank < RANK_COUNT; rank++) {
        free(solver.problem.ranks[rank].items);
    }
    free(solver.problem.variables);
    free(solver.verdicts);
}
