#include "realizer/arm/plan/posture.h"

#include "realizer/arm/plan/effort.h"

enum { SWIVEL_SEEDS = 6, SETTLING_ROUNDS = 3, STEP_SIZES = 4, MOST_SWEEPS = 6 };

static const float first_turn = DEGREES(12);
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

static bool improve(const Task *task, Attempt *best, Attempt attempt) {
    attempt.cost = effort_of(task, &attempt, best->cost);
    bool is_better = attempt.cost < best->cost;
    *best = is_better ? attempt : *best;
    return is_better;
}

/* ---- Seeds ---- */

/* A natural orientation depends on where the wrist is, which depends on the orientation. */
static Attempt following_forearm(const Task *task, Attempt attempt, Wrist wrist) {
    for (int round = 0; round < (is_nonzero(task->touch.point) ? SETTLING_ROUNDS : 1); round++) {
        Rotation forearm = task_reach(task, &attempt).forearm;
        Rotation hand = compose(forearm, wrist_rotation(wrist));
        Vector pointing = task->wish->facing.pointing;
        attempt.hand =
            is_nonzero(pointing) ? compose(swing(rotate(hand, X_AXIS), pointing), hand) : hand;
    }
    return attempt;
}

static void try_seeds(const Task *task, Vector shift, Attempt *best) {
    bool may_touch = task->wish->place.nearness > 0;
    for (int i = 0; i < SWIVEL_SEEDS; i++) {
        Attempt attempt = {task->wanted, shift,
                           .swivel = RELAXED_SWIVEL + DEGREES(18) * (float)(i - 1)};
        if (task->roll_weight > 0) {
            improve(task, best, attempt);
        }
        for (size_t k = 0; task->roll_weight == 0 && k < (may_touch ? COUNT_OF(natural_wrists) : 1);
             k++) {
            improve(task, best, following_forearm(task, attempt, natural_wrists[k]));
        }
    }
}

/* ---- Descent ---- */

typedef enum { VARY_TURN = 0, VARY_SWIVEL = 3, VARY_SHIFT, VARY_COUNT = VARY_SHIFT + 3 } Variable;

static Attempt stepped(const Task *task, Attempt attempt, Variable variable, float size) {
    Vector axis = {0};
    if (variable < VARY_SWIVEL) {
        axis.raw[variable] = 1;
        attempt.hand = compose(attempt.hand, about(axis, size * first_turn));
    } else if (variable == VARY_SWIVEL) {
        attempt.swivel += size * first_turn;
    } else {
        attempt.shift.raw[variable - VARY_SHIFT] += size * first_shift * task->mount->limb->length;
    }
    return attempt;
}

/* A compass search over the variables before `count`. It needs no slopes, which the costs lack. */
static void descend(const Task *task, Variable count, Attempt *best) {
    float size = 1;
    for (int halvings = 0; halvings < STEP_SIZES; halvings++, size /= 2) {
        bool moved = true;
        for (int sweep = 0; moved && sweep < MOST_SWEEPS; sweep++) {
            moved = false;
            for (Variable variable = 0; variable < count; variable++) {
                moved |= improve(task, best, stepped(task, *best, variable, size)) ||
                         improve(task, best, stepped(task, *best, variable, -size));
            }
        }
    }
}

/* An elbowRaise is on top of the swivel that the arm would have had, so it is added last. */
static Posture finish(Task *task, Attempt best) {
    if (task->wish->lifts.angles[LIFT_ELBOW] != 0) {
        task->lifts = task->wish->lifts;
        best.cost = effort_of(task, &best, INFINITY);
        descend(task, VARY_SWIVEL, &best);
    }
    Rotation forearm = task_reach(task, &best).forearm;
    Wrist wrist = wrist_nearest(compose(inverse(forearm), best.hand));
    best.hand = glms_quat_normalize(compose(forearm, wrist_rotation(wrist)));
    return (Posture){task_wrist(task, &best),
                     {.swivel = best.swivel, .wrist = wrist, .lock = 1},
                     best.hand,
                     task->wish->lifts};
}

Posture posture_for(const Mount *mount, const Wish *wish) {
    const Limb *limb = mount->limb;
    bool is_resting = !wish->place.given && !facing_is_asked(wish->facing);
    if (is_resting) {
        return posture_at(mount, wish, limb->rest, NULL);
    }
    Task task = task_to_place(mount, wish);
    Attempt best = {NO_ROTATION, .cost = INFINITY};
    try_seeds(&task, (Vector){0}, &best);
    for (size_t i = 0; !wish->place.given && i < COUNT_OF(perches); i++) {
        try_seeds(&task, subtract(add_scaled(limb->shoulder, perches[i], limb->length), limb->rest),
                  &best);
    }
    descend(&task,
            wish->place.nearness < 1 && facing_is_asked(wish->facing) ? VARY_COUNT : VARY_SHIFT,
            &best);
    return finish(&task, best);
}

Posture posture_at(const Mount *mount, const Wish *wish, Vector position, const Rotation *hand) {
    Task task = task_at(mount, wish, mount_clear_wrist(mount, position), hand);
    Attempt best = {NO_ROTATION, .cost = INFINITY};
    try_seeds(&task, (Vector){0}, &best);
    descend(&task, VARY_SHIFT, &best);
    Posture posture = finish(&task, best);
    posture.position = position;
    return posture;
}
