#include "bml/scheduler/problem.h"

#include <assert.h>
#include <string.h>

/* Between a pinned start and a pinned peak, a move gets up to this long if the peak can wait. */
static const BmlTime longest_onset = MILLISECONDS(600);

/* ---- Which points can be timed ---- */

static bool has(unsigned points, Sync sync) {
    return points >> sync & 1U;
}

/* The first of `points` after `sync`, or SYNC_COUNT. */
static Sync next_of(unsigned points, Sync sync) {
    return (Sync)__builtin_ctz((points | 1U << SYNC_COUNT) & -(2U << sync));
}

/* The point that ends the phase which takes any spare time between two points, or SYNC_COUNT if all
 * phases share that time. Holding still looks natural, and an attack in slow motion does not. */
static Sync slack_phase(const Behaviour *behaviour, Sync first, Sync last) {
    static const Sync holds[] = {SYNC_RELAX, SYNC_STROKE_START};
    bool can_hold =
        sync_name(behaviour->kind, SYNC_RELAX) && behaviour->kind != KIND_HEAD && !behaviour->shift;
    for (size_t i = 0; i < COUNT_OF(holds) && can_hold; i++) {
        if (first < holds[i] && holds[i] <= last) {
            return holds[i];
        }
    }
    return behaviour->kind == KIND_SPEECH ? last : SYNC_COUNT;
}

/* Whether it starts as early as it can, rather than where its first pin puts it. */
static bool has_free_start(const Task *task) {
    const Binding *first = task->bindings.items;
    return !first || task->is_in_cycle || first->task == task || first->is_backward;
}

/* A time in the network: so long after a node. The offset is BML_NEVER if the time is not known. */
typedef struct {
    int node;
    BmlTime offset;
} Term;

static Term own_term(const Task *task, Sync sync) {
    if (task->nodes[sync] != STN_ORIGIN) {
        return (Term){task->nodes[sync], 0};
    }
    if (sync >= task->known_count) {
        return (Term){STN_ORIGIN, BML_NEVER};
    }
    return (Term){STN_ORIGIN,
                  sync < task->fixed_count ? task->times[sync] : task->behaviour->sync[sync]};
}

static Term bound_term(const Problem *problem, const Binding *binding) {
    if (!binding->task) {
        return (Term){STN_ORIGIN, binding_time(binding, problem->start)};
    }
    if (binding->point.status != POINT_FOUND) {
        return (Term){STN_ORIGIN, BML_NEVER};
    }
    Term term = own_term(binding->task, binding->point.sync);
    BmlTime offset = point_offset(task_points(binding->task), binding->point);
    bool is_known = term.offset != BML_NEVER && offset != BML_NEVER;
    return (Term){term.node, is_known ? term.offset + offset : BML_NEVER};
}

/* A behaviour with a pin whose time is not known may still begin, if it can hold until then, or if
 * only its end has to wait. */
static Sync count_known(const Problem *problem, const Task *task) {
    const Behaviour *behaviour = task->behaviour;
    Sync known = task->playback && !playback_is_timed(task->playback) ? SYNC_READY : SYNC_COUNT;
    Sync previous = SYNC_START;
    for (size_t i = 0; i < task->bindings.count && !task->is_in_cycle; i++) {
        Sync sync = task->bindings.items[i].pin->sync;
        bool is_known =
            sync < known && bound_term(problem, &task->bindings.items[i]).offset != BML_NEVER;
        if (!is_known && i == 0 && !has_free_start(task)) {
            return SYNC_START;
        }
        if (!is_known && behaviour->kind != KIND_SPEECH) {
            bool can_hold = slack_phase(behaviour, previous, sync) == SYNC_RELAX ||
                            (sync == SYNC_RELAX && task->pace[previous] == task->pace[sync]);
            bool can_wait = sync == SYNC_END && behaviour->kind != KIND_ANIMATION;
            return can_hold ? SYNC_RELAX : can_wait ? SYNC_END : SYNC_START;
        }
        previous = sync;
    }
    return known;
}

/* A voice that has begun ends with its audio, and a failed behaviour that has begun ends now. */
static void fix_the_rest(const Problem *problem, Task *task) {
    const BmlTime *pace = task->pace;
    if (task->fixed_count == 0 || task->fixed_count == SYNC_COUNT ||
        !(task->playback ? playback_is_timed(task->playback) : task->is_failed)) {
        return;
    }
    BmlTime start =
        task->playback ? task->times[SYNC_START] : problem->floor - pace[task->fixed_count];
    for (Sync sync = task->fixed_count; sync < SYNC_COUNT; sync++) {
        task->times[sync] = later(later(start + pace[sync], problem->floor), task->times[sync - 1]);
    }
    task->fixed_count = SYNC_COUNT;
}

void task_follow_failures(Task *task) {
    ARRAY_FOREACH(binding, task->bindings) {
        if (!task->is_failed && binding->task && task_is_dropped(binding->task)) {
            task->is_failed = true;
            task->verdict = (Verdict){CAUSE_ORPHANED, .binding = binding};
        }
    }
}

/* Repeats until nothing changes, because a backward binding looks at a task that comes later. */
static void find_known_points(Problem *problem) {
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        ARRAY_FOREACH(entry, problem->scheduler->order) {
            Task *task = *entry;
            bool was_failed = task->is_failed;
            task_follow_failures(task);
            fix_the_rest(problem, task);
            bool has_points = !task->is_failed && !task_is_constraint(task);
            Sync known = has_points ? count_known(problem, task) : SYNC_START;
            known = (Sync)later(earlier(known, task->known_count), task->fixed_count);
            has_changed |= known != task->known_count || task->is_failed != was_failed;
            task->known_count = known;
        }
    }
}

static void reset_task(Task *task) {
    const BmlTime *written = task->behaviour->sync;
    const VoicePlayback *playback = task->playback;
    task->known_count = SYNC_COUNT;
    task->keys = 1U << SYNC_START | task->behaviour->anchors;
    task->pinned = 0;
    task->is_constrained = false;
    task->lateness = 0;
    memset(task->nodes, STN_ORIGIN, sizeof task->nodes);

    /* A voice's length is not counted on until it is known. */
    BmlTime voice_length =
        playback && playback_is_timed(playback) ? playback_known_length(playback) : 0;
    for (Sync sync = SYNC_READY; sync < SYNC_COUNT; sync++) {
        task->pace[sync] = playback ? voice_length : written[sync] - written[SYNC_START];
    }
}

static void mark_key_points(const Problem *problem, Task *task) {
    bool is_symmetric = problem->policy->is_symmetric;
    bool pins_targets =
        is_symmetric && task_is_constraint(task) && task->behaviour->relation == RELATION_TOGETHER;
    task->pinned |= !is_symmetric && has_free_start(task) ? 1U << SYNC_START : 0;
    ARRAY_FOREACH(binding, task->bindings) {
        task->keys |= 1U << binding->pin->sync;
        task->pinned |= 1U << binding->pin->sync;
        Task *target = binding->task;
        if (target && binding->point.status == POINT_FOUND) {
            target->is_constrained |= task_is_constraint(task);
            target->keys |= 1U << binding->point.sync;
            target->pinned |= (unsigned)pins_targets << binding->point.sync;
        }
    }
}

/* Where pins are symmetric, even a point that cannot be timed yet may delay or stretch others. */
static void number_nodes(Problem *problem, Task *task) {
    unsigned anchors = task->behaviour->anchors ? task->behaviour->anchors | 1U << SYNC_START : 0;
    if (!problem->policy->is_symmetric || task->is_failed || task_is_constraint(task)) {
        task->keys &= (1U << task->known_count) - 1;
        task->pinned &= task->keys;
    }
    for (Sync sync = task->fixed_count; sync < SYNC_COUNT; sync++) {
        task->nodes[sync] = has(task->keys & ~anchors, sync) ? problem->node_count++ : STN_ORIGIN;
    }
}

/* ---- Edges ---- */

/* Asks that `second` be at least `edge.gap` after `first`, if both are known. */
static void add_edge(Problem *problem, Term first, Term second, StnEdge edge) {
    if (problem->is_rigid && edge.role >= ROLE_NO_QUICKER && edge.role <= ROLE_NO_LONGER_HOLD) {
        edge.role = ROLE_ORDER;
    }
    int rank = problem->policy->ranks[edge.role];
    if (rank != UNRANKED && first.offset != BML_NEVER && second.offset != BML_NEVER) {
        edge.from = first.node;
        edge.to = second.node;
        edge.gap += first.offset - second.offset;
        edge.weight = later(edge.weight, 1);
        ARRAY_PUSH(problem->ranks[rank], edge);
    }
}

/* Each of a constraint's points is related to its first. */
static void add_constraint(Problem *problem, Task *task) {
    const Behaviour *constraint = task->behaviour;
    int role = constraint->is_required ? ROLE_REQUIRED_CONSTRAINT : ROLE_CONSTRAINT;
    Term first = bound_term(problem, task->bindings.items);
    for (size_t i = 1; i < task->bindings.count; i++) {
        Term other = bound_term(problem, &task->bindings.items[i]);
        StnEdge edge = {.owner = task, .label = &task->bindings.items[i], .role = role};
        if (constraint->relation != RELATION_BEFORE) {
            add_edge(problem, first, other, edge);
        }
        if (constraint->relation != RELATION_AFTER) {
            add_edge(problem, other, first, edge);
        }
    }
}

typedef struct {
    Problem *problem;
    Task *task;
    Sync first, last;
    bool is_determined; /* pins set both of its ends */
} Segment;

/* Asks that the segment last at least `length`, or at most that if `is_upper`. */
static void bound_length(Segment segment, Role role, BmlTime length, bool is_upper) {
    Problem *problem = segment.problem;
    if (segment.is_determined &&
        problem->policy->ranks[role] > problem->policy->ranks[ROLE_EARLY_START]) {
        return; /* the edge could move nothing */
    }
    Task *task = segment.task;
    Term first = own_term(task, segment.first);
    Term last = own_term(task, segment.last);
    StnEdge edge = {.gap = length, .weight = length, .owner = task, .role = (int)role};
    if (is_upper) {
        Sync slack = slack_phase(task->behaviour, segment.first, segment.last);
        edge.gap = -length;
        edge.weight = slack == SYNC_COUNT ? length : task->pace[slack] - task->pace[slack - 1];
    }
    add_edge(problem, is_upper ? last : first, is_upper ? first : last, edge);
}

static Role lengthening_role(Segment segment, BmlTime length, bool is_pinned) {
    const Behaviour *behaviour = segment.task->behaviour;
    Sync slack = slack_phase(behaviour, segment.first, segment.last);
    if (slack == SYNC_RELAX || behaviour->kind == KIND_WAIT) {
        return is_pinned ? ROLE_PINNED_NO_LONGER_HOLD : ROLE_NO_LONGER_HOLD;
    }
    if (slack == SYNC_STROKE_START) {
        return is_pinned ? ROLE_PINNED_NO_LONGER_WAIT : ROLE_NO_LONGER_WAIT;
    }
    if (length == 0) {
        return is_pinned ? ROLE_PINNED_NO_PAUSE : ROLE_NO_PAUSE;
    }
    return is_pinned ? ROLE_PINNED_NO_SLOWER : ROLE_NO_SLOWER;
}

static void add_segment(Segment segment) {
    const Task *task = segment.task;
    BmlTime length = task->pace[segment.last] - task->pace[segment.first];
    bool has_pin_before = task->pinned & ((2U << segment.first) - 1);
    bool is_pinned = has_pin_before && task->pinned >> segment.last;
    if (task->behaviour->kind == KIND_SPEECH) {
        bool may_wait =
            is_pinned && !task->is_in_cycle && task->bindings.count > !has_free_start(task);
        bound_length(segment, ROLE_ORDER, length, false);
        if (!task->playback || playback_is_timed(task->playback)) {
            bound_length(segment, may_wait ? ROLE_NO_SILENCE : ROLE_ORDER, length, true);
        }
        return;
    }
    bound_length(segment, ROLE_ORDER, 0, false);
    bound_length(segment, lengthening_role(segment, length, is_pinned), length, true);
    if (length == 0) {
        return;
    }
    if (!segment.problem->is_rigid || (task->is_constrained && !segment.is_determined)) {
        bound_length(segment, ROLE_NOT_INSTANT, 1, false);
    }
    if (!is_pinned) {
        bound_length(segment, has_pin_before ? ROLE_NO_QUICKER : ROLE_NO_HURRY, length, false);
    } else if (task->pinned >> SYNC_STROKE_END && task->behaviour->kind != KIND_WAIT) {
        bound_length(segment, ROLE_PINNED_NO_QUICKER, length, false);
        bound_length(segment, ROLE_PINNED_THIRD, time_scaled(length, 1.0 / 3), false);
    } else {
        bound_length(segment, ROLE_PINNED_NO_HURRY, length, false);
    }
}

/* Returns the points that have been pinned, as bits. */
static unsigned add_pins(Problem *problem, Task *task) {
    unsigned points = 0;
    ARRAY_FOREACH(binding, task->bindings) {
        Term own = own_term(task, binding->pin->sync);
        Term bound = bound_term(problem, binding);
        bool is_fixed = own.node == STN_ORIGIN;
        Role role = binding->is_backward ? ROLE_BACKWARD_PIN : ROLE_PIN;
        role = task->is_in_cycle || is_fixed ? ROLE_CYCLIC_PIN : role;
        StnEdge edge = {.owner = task, .label = binding, .role = (int)role};

        /* A voice that has begun ends with its audio, wherever its end is pinned. */
        bool is_moot = is_fixed && (bound.node == STN_ORIGIN ||
                                    (task->playback && binding->pin->sync == SYNC_END));
        if (!task->is_failed && bound.offset != BML_NEVER && !is_moot) {
            add_edge(problem, bound, own, edge);
            add_edge(problem, own, bound, edge);
            points |= task->is_in_cycle ? 0 : 1U << binding->pin->sync;
        }
    }
    return points;
}

static void add_behaviour(Problem *problem, Task *task) {
    const Term origin = {STN_ORIGIN, 0};
    Sync first_free = task->fixed_count ? next_of(task->keys, task->fixed_count - 1) : SYNC_START;
    if (first_free < SYNC_COUNT && task->nodes[first_free] != STN_ORIGIN) {
        BmlTime last_fixed = task->fixed_count ? task->times[task->fixed_count - 1] : 0;
        StnEdge edge = {
            .gap = later(problem->floor, last_fixed), .owner = task, .role = ROLE_FLOOR};
        add_edge(problem, origin, own_term(task, first_free), edge);
    }
    unsigned determined = add_pins(problem, task);
    for (Sync first = SYNC_START, last; (last = next_of(task->keys, first)) < SYNC_COUNT;
         first = last) {
        if (task->nodes[first] != STN_ORIGIN || task->nodes[last] != STN_ORIGIN) {
            add_segment((Segment){problem, task, first, last,
                                  has(determined, first) && has(determined, last)});
        }
    }
    Sync peak = next_of(task->pinned, SYNC_START);
    if (has(task->pinned, SYNC_START) && peak <= SYNC_STROKE && task->fixed_count == 0) {
        bound_length((Segment){problem, task, SYNC_START, peak, false}, ROLE_PINNED_ONSET,
                     earlier(task->pace[peak], longest_onset), false);
    }
}

void problem_build(Problem *problem) {
    const Scheduler *scheduler = problem->scheduler;
    ARRAY_FOREACH(task, scheduler->tasks) {
        reset_task(task);
    }
    find_known_points(problem);
    ARRAY_FOREACH(task, scheduler->tasks) {
        if (!task_is_dropped(task)) {
            mark_key_points(problem, task);
        }
    }
    problem->node_count = STN_ORIGIN + 1;
    ARRAY_FOREACH(task, scheduler->tasks) {
        number_nodes(problem, task);
    }
    for (int rank = 0; rank < RANK_COUNT; rank++) {
        problem->ranks[rank].count = 0;
    }
    ARRAY_FOREACH(task, scheduler->order) {
        if (task_is_played(*task)) {
            add_behaviour(problem, *task);
        }
    }
    for (size_t i = 0, count = scheduler->tasks.count; i < count; i++) {
        size_t index = problem->policy->keeps_first_constraint ? i : count - 1 - i;
        Task *task = &scheduler->tasks.items[index];
        if (!task->is_failed && task_is_constraint(task)) {
            add_constraint(problem, task);
        }
    }
}

/* ---- From the network back to times ---- */

/* Places the points between two key points. A hold takes any spare time; otherwise every phase is
 * scaled alike. */
static void interpolate(const Task *task, Sync first, Sync last, BmlTime *times) {
    const BmlTime *pace = task->pace;
    BmlTime natural = pace[last] - pace[first];
    BmlTime length = times[last] - times[first];
    Sync slack = length >= natural ? slack_phase(task->behaviour, first, last) : SYNC_COUNT;
    for (Sync sync = first + 1; sync < last; sync++) {
        BmlTime offset = pace[sync] - pace[first];
        if (slack == SYNC_COUNT && natural > 0) {
            offset = time_scaled(length, (double)offset / (double)natural);
        }
        times[sync] = times[first] + offset + (sync >= slack ? length - natural : 0);
    }
}

static BmlTime key_time(const Problem *problem, const Task *task, Sync sync) {
    Term term = own_term(task, sync);
    return problem->stn.nodes[term.node].time + term.offset;
}

/* For the segments from one pin to the next. None is squeezed more than the pins call for, and if
 * one of them holds, only that one may grow. `times` has the two pins' times, and is filled in. */
static void add_shape(Segment span, BmlTime *times) {
    const Task *task = span.task;
    Sync slack = slack_phase(task->behaviour, span.first, span.last);
    times[span.last] = later(times[span.last], times[span.first]);
    interpolate(task, span.first, span.last, times);
    for (Segment part = span; part.first < span.last; part.first = part.last) {
        part.last = next_of(task->keys, part.first);
        BmlTime natural = task->pace[part.last] - task->pace[part.first];
        BmlTime length = earlier(times[part.last] - times[part.first], natural);
        bound_length(part, ROLE_PINNED_SHAPE, length, false);
        if (slack != SYNC_COUNT && !(part.first < slack && slack <= part.last)) {
            bound_length(part, ROLE_PINNED_SHAPE, natural, true);
        }
    }
}

/* The network has not placed the points between pins yet, and other pins may refer to those. So
 * this goes by `estimates`, one for each node, which it fills in for this task. */
static void add_shapes(Problem *problem, Task *task, BmlTime *estimates) {
    BmlTime times[SYNC_COUNT] = {0};
    for (Sync key = SYNC_START; task->keys && key < SYNC_COUNT; key = next_of(task->keys, key)) {
        times[key] = key_time(problem, task, key);
    }
    ARRAY_FOREACH(binding, task->bindings) {
        Term bound = bound_term(problem, binding);
        if (bound.node != STN_ORIGIN && bound.offset != BML_NEVER) {
            times[binding->pin->sync] =
                later(times[binding->pin->sync], estimates[bound.node] + bound.offset);
        }
    }
    for (Sync key = SYNC_START; key < SYNC_COUNT; key = next_of(task->keys, key)) {
        Sync next = next_of(task->keys, key);
        Sync next_pin = next_of(task->pinned, key);
        if (has(task->pinned, key) && next < next_pin && next_pin < SYNC_COUNT) {
            add_shape((Segment){problem, task, key, next_pin, false}, times);
        } else if (next < SYNC_COUNT && next_pin == SYNC_COUNT) {
            times[next] = later(times[next], times[key] + task->pace[next] - task->pace[key]);
        }
        estimates[task->nodes[key]] = times[key];
    }
}

void problem_complete_rank(Problem *problem, int rank) {
    if (rank == problem->policy->ranks[ROLE_PINNED_SHAPE]) {
        BmlTime *estimates = memory_allocate_array((size_t)problem->node_count, sizeof *estimates);
        ARRAY_FOREACH(task, problem->scheduler->order) {
            add_shapes(problem, *task, estimates);
        }
        free(estimates);
    } else if (rank == problem->policy->ranks[ROLE_EARLY_START]) {
        ARRAY_FOREACH(task, problem->scheduler->tasks) {
            if (task->nodes[SYNC_START] != STN_ORIGIN && has_free_start(task)) {
                Term earliest = {STN_ORIGIN, key_time(problem, task, SYNC_START)};
                StnEdge edge = {.owner = task, .role = ROLE_EARLY_START};
                add_edge(problem, own_term(task, SYNC_START), earliest, edge);
            }
        }
    }
}

void problem_apply(const Problem *problem, Task *task) {
    BmlTime times[SYNC_COUNT] = {0};
    for (Sync sync = SYNC_START, key = SYNC_START; sync < SYNC_COUNT; sync++) {
        if (has(task->keys, sync) && sync < task->known_count) {
            times[sync] = key_time(problem, task, sync);
            interpolate(task, key, sync, times);
            key = sync;
        } else if (sync < task->known_count) {
            times[sync] = times[key] + task->pace[sync] - task->pace[key];
        } else {
            times[sync] = task->known_count ? FOREVER + task->pace[sync] : BML_NEVER;
        }
    }
    for (Sync sync = task->fixed_count; sync < SYNC_COUNT; sync++) {
        BmlTime earliest = later(problem->floor, sync > SYNC_START ? task->times[sync - 1] : 0);
        assert(times[sync] >= earliest || task->fixed_count > 0);
        task->times[sync] = later(times[sync], earliest);
    }
}
