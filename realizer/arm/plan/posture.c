#include "realizer/arm/plan/posture.h"

#include "realizer/arm/plan/effort.h"

enum { SWIVEL_SEEDS = 6, SETTLING_ROUNDS = 3, STEP_SIZES = 4, MOST_SWEEPS = 6 };

static const float seed_spacing = DEGREES(18), first_turn = DEGREES(12);
static const float first_shift = 0.05F; /* arm lengths */

/* Where to start from when the orientation is open. */
static const Wrist natural_wrists[] = {
    RELAXED_WRIST,
    {DEGREES(-55), DEGREES(10), 0},
    {DEGREES(80), DEGREES(10), 0},
    {DEGREES(-45), DEGREES(55), 0},
    {DEGREES(10), DEGREES(55), 0},
    {DEGREES(-80), DEGREES(78), 0},
};

/* Where a hand with no location may go so as to face as it is asked: arm lengths from the shoulder.
 */
static const Vector perches[] = {
    {{0.02F, -0.48F, 0.55F}}, {{0.08F, -0.15F, 0.48F}}, {{-0.25F, -0.38F, 0.5F}},
    {{0.4F, -0.42F, 0.45F}},  {{0.02F, 0.14F, 0.4F}},
};

/* The best attempt so far, in every slot. */
typedef struct {
    Task task;
    Attempts best;
    float cost;
} Search;

/* Returns whether the attempt in `lane` is the new best. */
static bool improve(Search *search, const Attempts *attempts, const Efforts *efforts, int lane) {
    if (!(efforts->costs[lane] < search->cost)) {
        return false;
    }
    float cost = efforts_finish(efforts, &search->task, lane);
    if (!(cost < search->cost)) {
        return false;
    }
    search->best = (Attempts){simd_rotation(rotation_in(&attempts->hand, lane)),
                              simd_vector(vector_in(&attempts->shift, lane)),
                              simd_splat(attempts->swivel[lane])};
    search->cost = cost;
    return true;
}

static void begin(Search *search) {
    search->best = (Attempts){.hand = simd_rotation(IDENTITY_ROTATION)};
    search->cost = INFINITY;
}

/* ---- Seeds ---- */

/* A natural orientation depends on where the wrist is, which depends on the orientation. */
static void follow_forearm(const Task *task, SimdWrist wrists, Attempts *attempts) {
    Vector pointing = task->goal->facing.pointing;
    SimdRotation bend = wrists_rotation(wrists);
    for (int round = 0; round < (is_nonzero(task->touch.point) ? SETTLING_ROUNDS : 1); round++) {
        Reaches reach;
        task_reach(task, attempts, &reach);
        SimdRotation hand = simd_compose(reach.forearm, bend);
        attempts->hand =
            is_nonzero(pointing)
                ? simd_compose(simd_swing(simd_x_axis(hand), simd_vector(pointing)), hand)
                : hand;
    }
}

/* Each swivel, with each natural wrist if the hand may touch something and its roll is open. */
static void try_seeds(Search *search, Vector shift) {
    const Task *task = &search->task;
    bool is_open = task->roll_weight == 0;
    int wrist_count = is_open && task->goal->place.nearness > 0 ? COUNT_OF(natural_wrists) : 1;
    for (int first = 0; first < SWIVEL_SEEDS * wrist_count; first += SIMD_LANES) {
        Attempts attempts = {simd_rotation(task->wanted), .shift = simd_vector(shift)};
        SimdWrist wrists = {0};
        for (int lane = 0; lane < SIMD_LANES; lane++) {
            int swivel = (first + lane) / wrist_count % SWIVEL_SEEDS;
            attempts.swivel[lane] = RELAXED_SWIVEL + seed_spacing * (float)(swivel - 1);
            put_wrist(&wrists, lane, natural_wrists[(first + lane) % wrist_count]);
        }
        if (is_open) {
            follow_forearm(task, wrists, &attempts);
        }
        Efforts efforts;
        efforts_begin(&efforts, task, &attempts, search->cost);
        for (int lane = 0; lane < SIMD_LANES; lane++) {
            improve(search, &attempts, &efforts, lane);
        }
    }
}

/* ---- Descent ---- */

typedef enum { VARY_TURN = 0, VARY_SWIVEL = 3, VARY_SHIFT, VARY_COUNT = VARY_SHIFT + 3 } Variable;

static SimdVector steps_from(Variable first, SimdMask varied, SimdFloat step) {
    return (SimdVector){simd_where(varied == (int)first, step),
                        simd_where(varied == (int)first + 1, step),
                        simd_where(varied == (int)first + 2, step)};
}

/* A step each way in one variable, and then in another. */
static Attempts steps_in(const Search *search, int one, int another, float size) {
    SimdMask varied = {one, one, another, another};
    SimdFloat steps = (SimdFloat){1, -1, 1, -1} * size;
    SimdFloat turns = steps * first_turn;
    SimdFloat shifts = steps * first_shift * search->task.collider->limb->length;
    const Attempts *best = &search->best;
    return (Attempts){
        simd_compose(best->hand, simd_rotation_from_vector(steps_from(VARY_TURN, varied, turns))),
        simd_add(best->shift, steps_from(VARY_SHIFT, varied, shifts)),
        best->swivel + simd_where(varied == VARY_SWIVEL, turns),
    };
}

/* Goes round the variables, and takes each step that helps, until a whole round brings nothing. */
static void descend_by(Search *search, int count, float size) {
    for (int turn = 0, end = count; turn < end && turn < MOST_SWEEPS * count;) {
        Attempts attempts = steps_in(search, turn % count, (turn + 1) % count, size);
        Efforts efforts;
        efforts_begin(&efforts, &search->task, &attempts, search->cost);
        int lane = 0;
        while (lane < SIMD_LANES && !improve(search, &attempts, &efforts, lane)) {
            lane++;
        }
        turn += lane < 2 ? 1 : 2;
        end = lane < SIMD_LANES ? turn + count : end;
    }
}

/* A compass search over the variables before `count`. It needs no slopes, which the costs lack. */
static void descend(Search *search, Variable count) {
    float size = 1;
    for (int halvings = 0; halvings < STEP_SIZES; halvings++, size /= 2) {
        descend_by(search, (int)count, size);
    }
}

/* An elbowRaise is on top of the swivel that the arm would have had, so it is added last. */
static Posture finish(Search *search) {
    Task *task = &search->task;
    Attempts *best = &search->best;
    if (task->goal->lifts.angles[LIFT_ELBOW] != 0) {
        task->arms = reachers_alike(task->collider->limb, task->goal->lifts);
        Efforts efforts;
        efforts_begin(&efforts, task, best, INFINITY);
        search->cost = efforts_finish(&efforts, task, 0);
        descend(search, VARY_SWIVEL);
    }
    Reaches reach;
    task_reach(task, best, &reach);
    Rotation forearm = rotation_in(&reach.forearm, 0);
    Wrist wrist = wrist_nearest(compose(inverse(forearm), rotation_in(&best->hand, 0)));
    Rotation hand = glms_quat_normalize(compose(forearm, wrist_rotation(wrist)));
    best->hand = simd_rotation(hand);
    SimdVector position = task_wrists(task, best);
    return (Posture){vector_in(&position, 0),
                     {.swivel = best->swivel[0], .wrist = wrist, .lock = 1},
                     hand,
                     task->goal->lifts};
}

Posture posture_for(const Collider *collider, const ArmGoal *goal) {
    const Limb *limb = collider->limb;
    if (goal_is_restful(goal)) {
        return posture_at(collider, goal, limb->rest, NULL);
    }
    Search search;
    task_to_place(&search.task, collider, goal);
    begin(&search);
    try_seeds(&search, (Vector){0});
    for (size_t i = 0; !goal->place.given && i < COUNT_OF(perches); i++) {
        try_seeds(&search,
                  subtract(add_scaled(limb->shoulder, perches[i], limb->length), limb->rest));
    }
    descend(&search,
            goal->place.nearness < 1 && facing_is_asked(goal->facing) ? VARY_COUNT : VARY_SHIFT);
    return finish(&search);
}

Posture posture_at(const Collider *collider, const ArmGoal *goal, Vector position,
                   const Rotation *hand) {
    Search search;
    task_at(&search.task, collider, goal, collider_clear_wrist(collider, position), hand);
    begin(&search);
    try_seeds(&search, (Vector){0});
    descend(&search, VARY_SHIFT);
    Posture posture = finish(&search);
    posture.position = position;
    return posture;
}
