/* A cost function, and a search that minimizes it. Costs take angles in radians and lengths in arm
 * lengths. Missing the goal costs linearly from zero, so the goal is met exactly until the
 * discomfort of doing so grows faster than that. */
#include "realizer/arm/plan/key_pose.h"

#include "realizer/arm/ik/chain.h"

#include <assert.h>

#define RELAXED_SWIVEL DEGREES(16)

/* The relaxed wrist, and then other seeds for a hand whose orientation is open. */
static const Wrist natural_wrists[] = {
    {DEGREES(14), DEGREES(6), DEGREES(-6)}, {DEGREES(-55), DEGREES(10), 0},
    {DEGREES(80), DEGREES(10), 0},          {DEGREES(-45), DEGREES(55), 0},
    {DEGREES(10), DEGREES(55), 0},          {DEGREES(-80), DEGREES(78), 0},
};

/* What a search tries to achieve. */
typedef struct {
    const Collider *collider;
    const ArmGoal *goal;
    ChainSetup arms; /* without the elbowRaise, until the search finishes */

    Vector point;     /* where `touch` goes */
    Skin touch;       /* in the hand's frame; its point is zero for the wrist */
    float gap_weight; /* of missing `point`; 0 if the wrist's position is fixed */
    HandSpheres hand_spheres;

    Rotation wanted;                     /* the hand's orientation */
    float direction_weight, roll_weight; /* 0 for what is left open */
} Objective;

/* Four poses, one in each lane. The wrist follows from the contact, so a search cannot lose it. */
typedef struct {
    SimdRotation hand;
    SimdVector shift; /* of the contact from the objective's point */
    SimdFloat swivel;
} Candidates;

/* The cheap part of four candidates' costs, and what cost_finish needs to add the rest. */
typedef struct {
    SimdFloat costs;
    SimdTransform hands;
} PartialCosts;

/* The cost of an error x: slope * x + curve * x^2, plus barrier * (x - tolerance)^2 past
 * `tolerance`. */
typedef struct {
    float slope, curve, tolerance, barrier;
} Penalty;

// clang-format off
static const Penalty
    direction_penalty = {1.0F, 7,     DEGREES(20), 200},
    roll_penalty =      {0.8F, 5,     DEGREES(24), 200},
    bend_penalty =      {0,    0.35F, 0.7F,        7},    /* the share of the wrist's range */
    twist_penalty =     {0,    0.3F,  0.7F,        7},
    swivel_penalty =    {0,    0.9F,  DEGREES(55), 3},
    elbow_penalty =     {4,    250,   0,           0},    /* the elbow's depth in the trunk */
    behind_penalty =    {0,    0,     0.1F,        70},   /* the elbow, behind the shoulder */
    tuck_penalty =      {0.5F, 14,    0,           0},    /* the elbow, inside its usual line */
    flat_penalty =      {0.8F, 2,     0,           0},    /* a contact's tilt from the skin */
    slant_penalty =     {0,    0,     DEGREES(50), 1.5F}, /* the same, for a fingertip */
    palm_penalty =      {0,    0.22F, 0,           0};    /* the palm's tilt from the skin */
// clang-format on

static const float range_barrier = 400, lowest_swivel = DEGREES(-25);

/* Weights of the gap between the contact and its place: with no location, in the air, and on the
 * skin. For a given place, the weight grows tenfold over an arm's length. */
static const float free_gap_weight = 0.12F, air_gap_weight = 6, skin_gap_weight = 50,
                   gap_growth = 10;

static const float unasked_direction_weight = 0.15F;

/* An elbow stays this far out from its shoulder, until the wrist crosses over and draws it in. */
static const float elbow_out = 0.08F, elbow_beside_wrist = 0.3F;

static const float elbow_radius = 0.06F, forearm_radius = 0.045F;

/* `amount` is not negative. Each penalty is a constant, so its zero terms are optimized away. */
static inline SimdFloat penalized(const Penalty *penalty, SimdFloat amount) {
    SimdFloat cost = amount * (penalty->slope + penalty->curve * amount);
    return penalty->barrier > 0
               ? cost + penalty->barrier * simd_square(simd_positive(amount - penalty->tolerance))
               : cost;
}

/* ---- The objective ---- */

/* The direction for a palmor that comes with no extfidir. Its author most likely pictures the
 * fingers pointing forward, so this is as near to forward as suits the place. */
static Vector direction_for_roll(const Objective *objective, JointOffsets joint_offsets) {
    Vector line = rotate(
        chain_solve(objective->collider->limb, objective->point, RELAXED_SWIVEL, joint_offsets)
            .forearm,
        X_AXIS);
    return unit(
        VECTOR(line.x / 2, objective->goal->place.given ? line.y : 0, maximum(line.z, 0.3F)));
}

static void set_objective(Objective *objective, const Collider *collider, const ArmGoal *goal,
                          Vector point) {
    assert(goal->place.nearness >= 0 && goal->place.nearness <= 1);
    const Contact *contacts = goal->place.contacts;
    JointOffsets joint_offsets = goal->joint_offsets;
    joint_offsets.angles[OFFSET_ELBOW] = 0;
    *objective = (Objective){collider, goal, chain_setup_uniform(collider->limb, joint_offsets),
                             point, .wanted = IDENTITY_ROTATION};
    if (contacts[0].part && contacts[0].part < PART_FOREARM) {
        objective->touch =
            skin_at(collider->limb, &(ArmPose){.hand = IDENTITY_ROTATION, .fingers = goal->fingers},
                    contacts);
    }
    Orientation orientation = goal->orientation;
    objective->direction_weight = is_nonzero(orientation.direction) ? 1 : 0;
    if (is_nonzero(orientation.roll)) {
        orientation.direction = is_nonzero(orientation.direction)
                                    ? orientation.direction
                                    : direction_for_roll(objective, joint_offsets);
        objective->wanted = orientation_frame(orientation);
        objective->direction_weight =
            maximum(objective->direction_weight, unasked_direction_weight);
        objective->roll_weight = 1;
    } else if (is_nonzero(orientation.direction)) {
        objective->wanted = rotation_between(X_AXIS, orientation.direction);
    }
}

static SimdVector objective_wrists(const Objective *objective, const Candidates *candidates) {
    return simd_subtract(simd_add(simd_vector(objective->point), candidates->shift),
                         simd_rotate(candidates->hand, simd_vector(objective->touch.point)));
}

/* ---- Costs ---- */

/* The angle by which a rotation moves an axis, from the sums of the quaternion's squared components
 * across and along that axis. */
static SimdFloat axis_moved(SimdFloat across_squared, SimdFloat along_squared) {
    return 2 * simd_atan2_positive(simd_sqrt(across_squared), simd_sqrt(along_squared));
}

static SimdFloat orientation_cost(const Objective *objective, SimdRotation hand) {
    if (objective->direction_weight == 0) {
        return simd_splat(0);
    }
    SimdRotation miss = simd_relative(simd_rotation(objective->wanted), hand);
    SimdRotation squared = {miss.x * miss.x, miss.y * miss.y, miss.z * miss.z, miss.w * miss.w};
    SimdFloat direction = axis_moved(squared.y + squared.z, squared.x + squared.w);
    SimdFloat roll = axis_moved(squared.x + squared.z, squared.y + squared.w);
    return objective->direction_weight * penalized(&direction_penalty, direction) +
           objective->roll_weight * penalized(&roll_penalty, roll);
}

/* Near the body, a fingertip comes in at a slant with the palm to the skin, and any other part of
 * the hand lies flat on it. */
static SimdFloat contact_cost(const Objective *objective, SimdRotation hand) {
    const Place *place = &objective->goal->place;
    float freedom = place->nearness * (1 - objective->direction_weight * objective->roll_weight);
    if (freedom == 0) {
        return simd_splat(0);
    }
    SimdVector inward = simd_rotate(simd_inverse(hand), simd_vector(scale(place->outward, -1)));
    SimdFloat palm =
        penalized(&palm_penalty, simd_angle_between(simd_vector(scale(Y_AXIS, -1)), inward));
    if (!is_nonzero(objective->touch.normal)) {
        return freedom * 4 * palm;
    }
    SimdFloat angle = simd_angle_between(simd_vector(objective->touch.normal), inward);
    return freedom * (place->contacts[0].part == PART_TIP ? penalized(&slant_penalty, angle) + palm
                                                          : penalized(&flat_penalty, angle));
}

static inline SimdFloat range_cost(const Penalty *penalty, SimdFloat share,
                                   SimdFloat relaxed_share) {
    return penalty->curve * simd_square(relaxed_share) +
           penalty->barrier * simd_square(simd_positive(share - penalty->tolerance)) +
           range_barrier * simd_square(simd_positive(share - 1));
}

static SimdFloat joint_cost(const Candidates *candidates, const SimdArmChain *chain) {
    const Wrist relaxed = natural_wrists[0];
    SimdWrist wrist =
        wrists_from_rotation(simd_relative(chain->forearm, candidates->hand), simd_splat(0));
    SimdWrist change = {wrist.twist - relaxed.twist, wrist.flexion - relaxed.flexion,
                        wrist.deviation - relaxed.deviation};
    return range_cost(&bend_penalty, wrists_bend_share(wrist), wrists_bend_share(change)) +
           range_cost(&twist_penalty, wrists_twist_share(wrist), wrists_twist_share(change)) +
           penalized(&swivel_penalty, simd_abs(candidates->swivel - RELAXED_SWIVEL)) +
           range_barrier * simd_square(simd_positive(lowest_swivel - candidates->swivel));
}

static SimdFloat elbow_cost(const Objective *objective, const SimdArmChain *chain) {
    const CollisionField *trunk = &objective->collider->rig->trunk_collision_field;
    float length = objective->collider->limb->length;
    Spheres elbow = {chain->elbow, simd_splat(elbow_radius * length)};
    Spheres forearm = {simd_scale(simd_add(chain->elbow, chain->wrist), simd_splat(0.5F)),
                       simd_splat(forearm_radius * length)};
    SimdFloat depth =
        simd_maximum(collision_field_depth(trunk, &elbow), collision_field_depth(trunk, &forearm));
    SimdFloat usual = simd_minimum(chain->shoulder.x + elbow_out * length,
                                   chain->wrist.x + elbow_beside_wrist * length);
    return penalized(&elbow_penalty, depth / length) +
           penalized(&tuck_penalty, simd_positive(usual - chain->elbow.x) / length) +
           penalized(&behind_penalty, simd_positive(chain->shoulder.z - chain->elbow.z) / length);
}

static SimdFloat gap_cost(const Objective *objective, float weight, SimdFloat metres) {
    SimdFloat gap = metres / objective->collider->limb->length;
    return weight * gap * (1 + (objective->goal->place.given ? gap_growth : 0) * gap);
}

static SimdFloat place_cost(const Objective *objective, const Candidates *candidates,
                            SimdVector shortfall) {
    return gap_cost(objective, objective->gap_weight,
                    simd_magnitude(candidates->shift) +
                        objective->goal->place.nearness * simd_magnitude(shortfall));
}

/* It may stop once all the costs are past `enough`, and then leaves `hands` unset. */
static void costs_begin(PartialCosts *partial, const Objective *objective,
                        const Candidates *candidates, float enough) {
    partial->costs =
        orientation_cost(objective, candidates->hand) + contact_cost(objective, candidates->hand);
    if (!simd_any(partial->costs < enough)) {
        return;
    }
    SimdVector wrists = objective_wrists(objective, candidates);
    SimdArmChain chain;
    chains_solve(&chain, &objective->arms, &wrists, candidates->swivel);
    partial->hands = (SimdTransform){candidates->hand, chain.wrist};
    partial->costs += joint_cost(candidates, &chain) + elbow_cost(objective, &chain);
    if (objective->gap_weight > 0) {
        partial->costs += place_cost(objective, candidates, simd_subtract(chain.wrist, wrists));
    }
}

/* How far, in metres, a raised hand with no location is from the space before the chest. */
static float distance_from_front(const Limb *limb, Vector wrist) {
    const float least_forward = 0.42F;
    const float most_across = 0.45F;
    Vector way = scale(subtract(wrist, limb->shoulder), 1 / limb->length);
    float raised = smooth_step(-0.95F, -0.6F, way.y);
    return limb->length *
           (maximum(raised * least_forward - way.z, 0) + maximum(-most_across - way.x, 0));
}

/* The whole cost of a candidate whose partial cost was below `enough`. A hand inside the body will
 * be pushed out when it is played, so that push counts as a gap. */
static float cost_finish(const PartialCosts *partial, const Objective *objective, int lane) {
    if (objective->gap_weight == 0) {
        return partial->costs[lane];
    }
    Transform hand = lane_transform(&partial->hands, lane);
    float metres =
        magnitude(collider_push_hand(objective->collider, &objective->hand_spheres, hand)) +
        (objective->goal->place.given
             ? 0
             : distance_from_front(objective->collider->limb, hand.translation));
    return partial->costs[lane] + gap_cost(objective,
                                           maximum(objective->gap_weight, air_gap_weight),
                                           simd_splat(metres))[0];
}

/* ---- The search ---- */

enum { SWIVEL_SEEDS = 6, SETTLING_ROUNDS = 3, STEP_SIZES = 4, MAX_SWEEPS = 6 };

static const float seed_spacing = DEGREES(18), first_turn = DEGREES(12);
static const float first_shift = 0.05F; /* arm lengths */

/* Seeds for a hand that has an orientation but no location, in arm lengths from the shoulder. */
static const Vector position_seeds[] = {
    {{0.02F, -0.48F, 0.55F}}, {{0.08F, -0.15F, 0.48F}}, {{-0.25F, -0.38F, 0.5F}},
    {{0.4F, -0.42F, 0.45F}},  {{0.02F, 0.14F, 0.4F}},
};

/* The best candidate so far, in every lane. */
typedef struct {
    Objective objective;
    Candidates best;
    float cost;
} Search;

/* Returns whether the candidate in `lane` is the new best. */
static bool improve(Search *search, const Candidates *candidates, const PartialCosts *partial,
                    int lane) {
    if (!(partial->costs[lane] < search->cost)) {
        return false;
    }
    float cost = cost_finish(partial, &search->objective, lane);
    if (!(cost < search->cost)) {
        return false;
    }
    search->best = (Candidates){simd_rotation(lane_rotation(&candidates->hand, lane)),
                                simd_vector(lane_vector(&candidates->shift, lane)),
                                simd_splat(candidates->swivel[lane])};
    search->cost = cost;
    return true;
}

static void begin(Search *search, const Collider *collider, const ArmGoal *goal, Vector point) {
    set_objective(&search->objective, collider, goal, point);
    search->best = (Candidates){.hand = simd_rotation(IDENTITY_ROTATION)};
    search->cost = INFINITY;
}

/* ---- Seeds ---- */

/* Orients each hand as its forearm and wrist angles would. The wrist's position depends on the
 * orientation in turn, so this iterates. */
static void follow_forearm(const Objective *objective, SimdWrist wrists, Candidates *candidates) {
    Vector direction = objective->goal->orientation.direction;
    SimdRotation bend = wrists_rotation(wrists);
    for (int round = 0; round < (is_nonzero(objective->touch.point) ? SETTLING_ROUNDS : 1);
         round++) {
        SimdArmChain chain;
        SimdVector targets = objective_wrists(objective, candidates);
        chains_solve(&chain, &objective->arms, &targets, candidates->swivel);
        SimdRotation hand = simd_compose(chain.forearm, bend);
        candidates->hand =
            is_nonzero(direction)
                ? simd_compose(simd_rotation_between(simd_x_axis(hand), simd_vector(direction)),
                               hand)
                : hand;
    }
}

/* Tries each swivel, with each natural wrist if the hand may touch something and its roll is open.
 */
static void try_seeds(Search *search, Vector shift) {
    const Objective *objective = &search->objective;
    bool is_open = objective->roll_weight == 0;
    int wrist_count = is_open && objective->goal->place.nearness > 0 ? COUNT_OF(natural_wrists) : 1;
    for (int first = 0; first < SWIVEL_SEEDS * wrist_count; first += SIMD_LANES) {
        Candidates candidates = {simd_rotation(objective->wanted), .shift = simd_vector(shift)};
        SimdWrist wrists = {0};
        for (int lane = 0; lane < SIMD_LANES; lane++) {
            int swivel = (first + lane) / wrist_count % SWIVEL_SEEDS;
            candidates.swivel[lane] = RELAXED_SWIVEL + seed_spacing * (float)(swivel - 1);
            put_wrist(&wrists, lane, natural_wrists[(first + lane) % wrist_count]);
        }
        if (is_open) {
            follow_forearm(objective, wrists, &candidates);
        }
        PartialCosts partial;
        costs_begin(&partial, objective, &candidates, search->cost);
        for (int lane = 0; lane < SIMD_LANES; lane++) {
            improve(search, &candidates, &partial, lane);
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
static Candidates steps_in(const Search *search, int one, int another, float size) {
    SimdMask varied = {one, one, another, another};
    SimdFloat steps = (SimdFloat){1, -1, 1, -1} * size;
    SimdFloat turns = steps * first_turn;
    SimdFloat shifts = steps * first_shift * search->objective.collider->limb->length;
    const Candidates *best = &search->best;
    return (Candidates){
        simd_compose(best->hand, simd_rotation_from_vector(steps_from(VARY_TURN, varied, turns))),
        simd_add(best->shift, steps_from(VARY_SHIFT, varied, shifts)),
        best->swivel + simd_where(varied == VARY_SWIVEL, turns),
    };
}

/* Cycles through the variables and takes each step that lowers the cost, until none does. */
static void descend_by(Search *search, int count, float size) {
    for (int turn = 0, end = count; turn < end && turn < MAX_SWEEPS * count;) {
        Candidates candidates = steps_in(search, turn % count, (turn + 1) % count, size);
        PartialCosts partial;
        costs_begin(&partial, &search->objective, &candidates, search->cost);
        int lane = 0;
        while (lane < SIMD_LANES && !improve(search, &candidates, &partial, lane)) {
            lane++;
        }
        turn += lane < 2 ? 1 : 2;
        end = lane < SIMD_LANES ? turn + count : end;
    }
}

/* A compass search over the variables before `count`. It needs no gradient, which the costs lack.
 */
static void descend(Search *search, Variable count) {
    float size = 1;
    for (int halvings = 0; halvings < STEP_SIZES; halvings++, size /= 2) {
        descend_by(search, (int)count, size);
    }
}

/* An elbowRaise is on top of the swivel that the arm would have had, so it is added last. */
static KeyPose finish(Search *search) {
    Objective *objective = &search->objective;
    Candidates *best = &search->best;
    if (objective->goal->joint_offsets.angles[OFFSET_ELBOW] != 0) {
        objective->arms =
            chain_setup_uniform(objective->collider->limb, objective->goal->joint_offsets);
        PartialCosts partial;
        costs_begin(&partial, objective, best, INFINITY);
        search->cost = cost_finish(&partial, objective, 0);
        descend(search, VARY_SWIVEL);
    }
    SimdArmChain chain;
    SimdVector position = objective_wrists(objective, best);
    chains_solve(&chain, &objective->arms, &position, best->swivel);
    Rotation forearm = lane_rotation(&chain.forearm, 0);
    Wrist wrist = wrist_nearest(compose(inverse(forearm), lane_rotation(&best->hand, 0)));
    Rotation hand = glms_quat_normalize(compose(forearm, wrist_rotation(wrist)));
    best->hand = simd_rotation(hand);
    position = objective_wrists(objective, best);
    assert(isfinite(search->cost));
    return (KeyPose){lane_vector(&position, 0),
                     {.swivel = best->swivel[0], .wrist = wrist, .lock = 1},
                     hand,
                     objective->goal->joint_offsets};
}

KeyPose key_pose_for(const Collider *collider, const ArmGoal *goal) {
    const Limb *limb = collider->limb;
    const Place *place = &goal->place;
    if (goal_is_hanging(goal)) {
        return key_pose_at(collider, goal, limb->rest, NULL);
    }
    Search search;
    begin(&search, collider, goal, place->given ? place->anchored.point : limb->rest);
    search.objective.gap_weight =
        place->given ? mix(air_gap_weight, skin_gap_weight, place->nearness) : free_gap_weight;
    hand_spheres_fit(&search.objective.hand_spheres, limb, &goal->fingers);
    try_seeds(&search, (Vector){0});
    for (size_t i = 0; !place->given && i < COUNT_OF(position_seeds); i++) {
        try_seeds(&search, subtract(add_scaled(limb->shoulder, position_seeds[i], limb->length),
                                    limb->rest));
    }
    descend(&search, place->nearness < 1 && orientation_is_given(goal->orientation) ? VARY_COUNT
                                                                                    : VARY_SHIFT);
    return finish(&search);
}

KeyPose key_pose_at(const Collider *collider, const ArmGoal *goal, Vector position,
                    const Rotation *hand) {
    Search search;
    Objective *objective = &search.objective;
    begin(&search, collider, goal, collider_clear_wrist(collider, position));
    objective->touch.point = (Vector){0};
    if (hand && objective->direction_weight * objective->roll_weight < 1) {
        objective->wanted = *hand;
        objective->direction_weight = objective->roll_weight = 1;
    }
    try_seeds(&search, (Vector){0});
    descend(&search, VARY_SHIFT);
    KeyPose key_pose = finish(&search);
    key_pose.position = position;
    return key_pose;
}
