#include "bml/scheduler/problem.h"

#include <assert.h>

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
static bool has_free_start(const Task *task, int index) {
    const Binding *first = task->bindings.items;
    return !first || task->is_in_cycle || first->task == index || first->is_backward;
}

/* A time in the network: so long after a node. The offset is BML_NEVER if the time is not known. */
typedef struct {
    int node;
    BmlTime offset;
} Term;

static Term own_term(const Problem *problem, int index, Sync sync) {
    const Task *task = &problem->scheduler->tasks.items[index];
    const Variables *own = &problem->variables[index];
    if (own->nodes[sync] != STN_ORIGIN) {
        return (Term){own->nodes[sync], 0};
    }
    if (sync >= own->known_count) {
        return (Term){STN_ORIGIN, BML_NEVER};
    }
    return (Term){STN_ORIGIN,
                  sync < task->fixed_count ? task->times[sync] : task->behaviour->sync[sync]};
}

static Term bound_term(const Problem *problem, const Binding *binding) {
    if (binding->kind != BOUND_TO_TASK) {
        return (Term){STN_ORIGIN, binding_time(problem->scheduler, binding, problem->start)};
    }
    if (binding->point.status != POINT_FOUND) {
        return (Term){STN_ORIGIN, BML_NEVER};
    }
    Term term = own_term(problem, binding->task, binding->point.sync);
    BmlTime offset =
        point_offset(task_points(&problem->scheduler->tasks.items[binding->task]), binding->point);
    return (Term){term.node, term.offset == BML_NEVER || offset == BML_NEVER
                                 ? BML_NEVER
                                 : term.offset + offset};
}

/* A behaviour with a pin whose time is not known may still begin, if it can hold until then, or if
 * only its end has to wait. */
static Sync count_known(const Problem *problem, const Task *task, int index) {
    const Behaviour *behaviour = task->behaviour;
    Sync known = task->playback && !task->playback->voice->is_complete ? SYNC_READY : SYNC_COUNT;
    Sync previous = SYNC_START;
    for (size_t i = 0; i < task->bindings.count && !task->is_in_cycle; i++) {
        Sync sync = task->bindings.items[i].pin->sync;
        bool is_known =
            sync < known && bound_term(problem, &task->bindings.items[i]).offset != BML_NEVER;
        if (!is_known && i == 0 && !has_free_start(task, index)) {
            return SYNC_START;
        }
        if (!is_known && behaviour->kind != KIND_SPEECH) {
            const BmlTime *pace = problem->variables[index].pace;
            bool can_hold = slack_phase(behaviour, previous, sync) == SYNC_RELAX ||
                            (sync == SYNC_RELAX && pace[previous] == pace[sync]);
            bool can_wait = sync == SYNC_END && behaviour->kind != KIND_ANIMATION;
            return can_hold ? SYNC_RELAX : can_wait ? SYNC_END : SYNC_START;
        }
        previous = sync;
    }
    return known;
}

/* A voice that has begun ends with its audio, and a failed behaviour that has begun ends now. */
static void fix_the_rest(const Problem *problem, Task *task, const BmlTime *pace) {
    if (task->fixed_count == 0 || task->fixed_count == SYNC_COUNT ||
        !(task->playback ? task->playback->voice->is_complete : task->is_failed)) {
        return;
    }
    BmlTime start =
        task->playback ? task->times[SYNC_START] : problem->floor - pace[task->fixed_count];
    for (Sync sync = task->fixed_count; sync < SYNC_COUNT; sync++) {
        task->times[sync] = later(later(start + pace[sync], problem->floor), task->times[sync - 1]);
    }
    task->fixed_count = SYNC_COUNT;
}

void problem_follow_failures(Problem *problem, int index) {
    Task *tasks = problem->scheduler->tasks.items;
    ARRAY_FOREACH(binding, tasks[index].bindings) {
        if (!tasks[index].is_failed && binding->task != NONE &&
            task_is_dropped(&tasks[binding->task])) {
            tasks[index].is_failed = true;
            problem->variables[index].orphaned = binding;
        }
    }
}

/* Repeats until nothing changes, because a backward binding looks at a task that comes later. */
static void find_known_points(Problem *problem) {
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        ARRAY_FOREACH(index, problem->scheduler->order) {
            Task *task = &problem->scheduler->tasks.items[*index];
            Variables *own = &problem->variables[*index];
            bool was_failed = task->is_failed;
            problem_follow_failures(problem, *index);
            fix_the_rest(problem, task, own->pace);
            Sync known = task->is_failed || task_is_constraint(task)
                             ? SYNC_START
                             : count_known(problem, task, *index);
            known = (Sync)later(earlier(known, own->known_count), task->fixed_count);
            has_changed |= known != own->known_count || task->is_failed != was_failed;
            own->known_count = known;
        }
    }
}

static void reset_variables(const Task *task, Variables *own) {
    const Behaviour *behaviour = task->behaviour;
    const VoicePlayback *playback = task->playback;
    *own = (Variables){.known_count = SYNC_COUNT,
                       .keys = 1U << SYNC_START | behaviour->anchors,
                       .orphaned = own->orphaned};
    for (Sync sync = SYNC_READY; sync < SYNC_COUNT; sync++) {
        own->pace[sync] = behaviour->sync[sync] - behaviour->sync[SYNC_START];
        if (playback) { /* its length is not counted on until it is known */
            own->pace[sync] = playback->voice->is_complete
                                  ? playback_offset(playback, playback->voice->length)
                                  : 0;
        }
    }
}

static void mark_key_points(Problem *problem, const Task *task, int index) {
    bool is_symmetric = problem->policy->is_symmetric;
    Variables *own = &problem->variables[index];
    own->pinned |= !is_symmetric && has_free_start(task, index) ? 1U << SYNC_START : 0;
    ARRAY_FOREACH(binding, task->bindings) {
        own->keys |= 1U << binding->pin->sync;
        own->pinned |= 1U << binding->pin->sync;
        if (binding->task != NONE && binding->point.status == POINT_FOUND) {
            Variables *target = &problem->variables[binding->task];
            bool pins_target = is_symmetric && task_is_constraint(task) &&
                               task->behaviour->relation == RELATION_TOGETHER;
            target->is_constrained |= task_is_constraint(task);
            target->keys |= 1U << binding->point.sync;
            target->pinned |= (unsigned)pins_target << binding->point.sync;
        }
    }
}

/* Where pins are symmetric, even a point that cannot be timed yet may delay or stretch others. */
static void number_nodes(Problem *problem, const Task *task, Variables *own) {
    unsigned anchors = task->behaviour->anchors ? task->behaviour->anchors | 1U << SYNC_START : 0;
    if (!problem->policy->is_symmetric || task->is_failed || task_is_constraint(task)) {
        own->keys &= (1U << own->known_count) - 1;
        own->pinned &= own->keys;
    }
    for (Sync sync = task->fixed_count; sync < SYNC_COUNT; sync++) {
        own->nodes[sync] = has(own->keys & ~anchors, sync) ? problem->node_count++ : STN_ORIGIN;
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
static void add_constraint(Problem *problem, const Task *task, int index) {
    const Behaviour *constraint = task->behaviour;
    Term first = bound_term(problem, task->bindings.items);
    for (size_t i = 1; i < task->bindings.count; i++) {
        Term other = bound_term(problem, &task->bindings.items[i]);
        StnEdge edge = {.owner = index,
                        .label = &task->bindings.items[i],
                        .role =
                            constraint->is_required ? ROLE_REQUIRED_CONSTRAINT : ROLE_CONSTRAINT};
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
    int task;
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
    Term first = own_term(problem, segment.task, segment.first);
    Term last = own_term(problem, segment.task, segment.last);
    const BmlTime *pace = problem->variables[segment.task].pace;
    Sync slack = slack_phase(problem->scheduler->tasks.items[segment.task].behaviour, segment.first,
                             segment.last);
    StnEdge edge = {.gap = is_upper ? -length : length,
                    .owner = segment.task,
                    .role = (int)role,
                    .weight =
                        is_upper && slack != SYNC_COUNT ? pace[slack] - pace[slack - 1] : length};
    add_edge(problem, is_upper ? last : first, is_upper ? first : last, edge);
}

static Role lengthening_role(const Behaviour *behaviour, Segment segment, BmlTime length,
                             bool is_pinned) {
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
    const Task *task = &segment.problem->scheduler->tasks.items[segment.task];
    const Variables *own = &segment.problem->variables[segment.task];
    BmlTime length = own->pace[segment.last] - own->pace[segment.first];
    bool has_pin_before = own->pinned & ((2U << segment.first) - 1);
    bool is_pinned = has_pin_before && own->pinned >> segment.last;
    if (task->behaviour->kind == KIND_SPEECH) {
        bool may_wait = is_pinned && !task->is_in_cycle &&
                        task->bindings.count > !has_free_start(task, segment.task);
        bound_length(segment, ROLE_ORDER, length, false);
        if (!task->playback || task->playback->voice->is_complete) {
            bound_length(segment, may_wait ? ROLE_NO_SILENCE : ROLE_ORDER, length, true);
        }
        return;
    }
    bound_length(segment, ROLE_ORDER, 0, false);
    bound_length(segment, lengthening_role(task->behaviour, segment, length, is_pinned), length,
                 true);
    if (length == 0) {
        return;
    }
    if (!segment.problem->is_rigid || (own->is_constrained && !segment.is_determined)) {
        bound_length(segment, ROLE_NOT_INSTANT, 1, false);
    }
    if (!is_pinned) {
        bound_length(segment, has_pin_before ? ROLE_NO_QUICKER : ROLE_NO_HURRY, length, false);
    } else if (own->pinned >> SYNC_STROKE_END && task->behaviour->kind != KIND_WAIT) {
        bound_length(segment, ROLE_PINNED_NO_QUICKER, length, false);
        bound_length(segment, ROLE_PINNED_THIRD, time_scaled(length, 1.0 / 3), false);
    } else {
        bound_length(segment, ROLE_PINNED_NO_HURRY, length, false);
    }
}

/* Returns the points that have been pinned, as bits. */
static unsigned add_pins(Problem *problem, const Task *task, int index) {
    unsigned points = 0;
    ARRAY_FOREACH(binding, task->bindings) {
        Term own = own_term(problem, index, binding->pin->sync);
        Term bound = bound_term(problem, binding);
        bool is_fixed = own.node == STN_ORIGIN;
        Role role = task->is_in_cycle || is_fixed ? ROLE_CYCLIC_PIN
                    : binding->is_backward        ? ROLE_BACKWARD_PIN
                                                  : ROLE_PIN;
        StnEdge edge = {.owner = index, .label = binding, .role = (int)role};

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

static void add_behaviour(Problem *problem, const Task *task, int index) {
    const Variables *own = &problem->variables[index];
    const Term origin = {STN_ORIGIN, 0};
    Sync first_free = task->fixed_count ? next_of(own->keys, task->fixed_count - 1) : SYNC_START;
    if (first_free < SYNC_COUNT && own->nodes[first_free] != STN_ORIGIN) {
        BmlTime last_fixed = task->fixed_count ? task->times[task->fixed_count - 1] : 0;
        add_edge(problem, origin, own_term(problem, index, first_free),
                 (StnEdge){
                     .gap = later(problem->floor, last_fixed), .owner = index, .role = ROLE_FLOOR});
    }
    unsigned determined = add_pins(problem, task, index);
    for (Sync first = SYNC_START, last; (last = next_of(own->keys, first)) < SYNC_COUNT;
         first = last) {
        if (own->nodes[first] != STN_ORIGIN || own->nodes[last] != STN_ORIGIN) {
            add_segment((Segment){problem, index, first, last,
                                  has(determined, first) && has(determined, last)});
        }
    }
    Sync peak = next_of(own->pinned, SYNC_START);
    if (has(own->pinned, SYNC_START) && peak <= SYNC_STROKE && task->fixed_count == 0) {
        bound_length((Segment){problem, index, SYNC_START, peak, false}, ROLE_PINNED_ONSET,
                     earlier(own->pace[peak], longest_onset), false);
    }
}

void problem_build(Problem *problem) {
    Task *tasks = problem->scheduler->tasks.items;
    int count = (int)problem->scheduler->tasks.count;
    for (int i = 0; i < count; i++) {
        reset_variables(&tasks[i], &problem->variables[i]);
    }
    find_known_points(problem);
    for (int i = 0; i < count; i++) {
        if (!task_is_dropped(&tasks[i])) {
            mark_key_points(problem, &tasks[i], i);
        }
    }
    problem->node_count = STN_ORIGIN + 1;
    for (int i = 0; i < count; i++) {
        number_nodes(problem, &tasks[i], &problem->variables[i]);
    }
    for (int rank = 0; rank < RANK_COUNT; rank++) {
        problem->ranks[rank].count = 0;
    }
    ARRAY_FOREACH(index, problem->scheduler->order) {
        if (!task_is_dropped(&tasks[*index]) && !task_is_constraint(&tasks[*index])) {
            add_behaviour(problem, &tasks[*index], *index);
        }
    }
    for (int i = 0; i < count; i++) {
        int index = problem->policy->keeps_first_constraint ? i : count - 1 - i;
        if (!tasks[index].is_failed && task_is_constraint(&tasks[index])) {
            add_constraint(problem, &tasks[index], index);
        }
    }
}

/* ---- From the network back to times ---- */

/* Places the points between two key points. A hold takes any spare time; otherwise every phase is
 * scaled alike. */
static void interpolate(const Behaviour *behaviour, const BmlTime *pace, Sync first, Sync last,
                        BmlTime *times) {
    BmlTime natural = pace[last] - pace[first];
    BmlTime length = times[last] - times[first];
    Sync slack = length >= natural ? slack_phase(behaviour, first, last) : SYNC_COUNT;
    for (Sync sync = first + 1; sync < last; sync++) {
        BmlTime offset = pace[sync] - pace[first];
        if (slack == SYNC_COUNT && natural > 0) {
            offset = time_scaled(length, (double)offset / (double)natural);
        }
        times[sync] = times[first] + offset + (sync >= slack ? length - natural : 0);
    }
}

static BmlTime key_time(const Problem *problem, const Stn *stn, int index, Sync sync) {
    Term term = own_term(problem, index, sync);
    return stn->nodes[term.node].time + term.offset;
}

/* For the segments from one pin to the next. None is squeezed more than the pins call for, and if
 * one of them holds, only that one may grow. `times` has the two pins' times, and is filled in. */
static void add_shape(Segment span, BmlTime *times) {
    const Behaviour *behaviour = span.problem->scheduler->tasks.items[span.task].behaviour;
    const Variables *own = &span.problem->variables[span.task];
    Sync slack = slack_phase(behaviour, span.first, span.last);
    times[span.last] = later(times[span.last], times[span.first]);
    interpolate(behaviour, own->pace, span.first, span.last, times);
    for (Segment part = span; part.first < span.last; part.first = part.last) {
        part.last = next_of(own->keys, part.first);
        BmlTime natural = own->pace[part.last] - own->pace[part.first];
        bound_length(part, ROLE_PINNED_SHAPE,
                     earlier(times[part.last] - times[part.first], natural), false);
        if (slack != SYNC_COUNT && !(part.first < slack && slack <= part.last)) {
            bound_length(part, ROLE_PINNED_SHAPE, natural, true);
        }
    }
}

/* The network has not placed the points between pins yet, and other pins may refer to those. So
 * this goes by `estimates`, one for each node, which it fills in for this task. */
static void add_shapes(Problem *problem, const Stn *stn, int index, BmlTime *estimates) {
    const Variables *own = &problem->variables[index];
    BmlTime times[SYNC_COUNT] = {0};
    for (Sync key = SYNC_START; own->keys && key < SYNC_COUNT; key = next_of(own->keys, key)) {
        times[key] = key_time(problem, stn, index, key);
    }
    ARRAY_FOREACH(binding, problem->scheduler->tasks.items[index].bindings) {
        Term bound = bound_term(problem, binding);
        if (bound.node != STN_ORIGIN && bound.offset != BML_NEVER) {
            times[binding->pin->sync] =
                later(times[binding->pin->sync], estimates[bound.node] + bound.offset);
        }
    }
    for (Sync key = SYNC_START; key < SYNC_COUNT; key = next_of(own->keys, key)) {
        Sync next = next_of(own->keys, key);
        Sync next_pin = next_of(own->pinned, key);
        if (has(own->pinned, key) && next < next_pin && next_pin < SYNC_COUNT) {
            add_shape((Segment){problem, index, key, next_pin, false}, times);
        } else if (next < SYNC_COUNT && next_pin == SYNC_COUNT) {
            times[next] = later(times[next], times[key] + own->pace[next] - own->pace[key]);
        }
        estimates[own->nodes[key]] = times[key];
    }
}

void problem_complete_rank(Problem *problem, const Stn *stn, int rank) {
    const Scheduler *scheduler = problem->scheduler;
    if (rank == problem->policy->ranks[ROLE_PINNED_SHAPE]) {
        BmlTime *estimates = memory_allocate_array((size_t)problem->node_count, sizeof *estimates);
        ARRAY_FOREACH(index, scheduler->order) {
            add_shapes(problem, stn, *index, estimates);
        }
        free(estimates);
    }
    for (int i = 0;
         rank == problem->policy->ranks[ROLE_EARLY_START] && i < (int)scheduler->tasks.count; i++) {
        if (problem->variables[i].nodes[SYNC_START] != STN_ORIGIN &&
            has_free_start(&scheduler->tasks.items[i], i)) {
            Term earliest = {STN_ORIGIN, key_time(problem, stn, i, SYNC_START)};
            add_edge(problem, own_term(problem, i, SYNC_START), earliest,
                     (StnEdge){.owner = i, .role = ROLE_EARLY_START});
        }
    }
}

static void apply_to_task(const Problem *problem, const Stn *stn, int index) {
    Task *task = &problem->scheduler->tasks.items[index];
    const Variables *own = &problem->variables[index];
    BmlTime times[SYNC_COUNT] = {0};
    for (Sync sync = SYNC_START, key = SYNC_START; sync < SYNC_COUNT; sync++) {
        if (has(own->keys, sync) && sync < own->known_count) {
            times[sync] = key_time(problem, stn, index, sync);
            interpolate(task->behaviour, own->pace, key, sync, times);
            key = sync;
        } else if (sync < own->known_count) {
            times[sync] = times[key] + own->pace[sync] - own->pace[key];
        } else {
            times[sync] = own->known_count ? FOREVER + own->pace[sync] : BML_NEVER;
        }
    }
    for (Sync sync = task->fixed_count; sync < SYNC_COUNT; sync++) {
        BmlTime earliest = later(problem->floor, sync > SYNC_START ? task->times[sync - 1] : 0);
        assert(times[sync] >= earliest || task->fixed_count > 0);
        task->times[sync] = later(times[sync], earliest);
    }
}

void problem_apply(const Problem *problem, const Stn *stn) {
    for (int i = 0; i < (int)problem->scheduler->tasks.count; i++) {
        apply_to_task(problem, stn, i);
    }
}
