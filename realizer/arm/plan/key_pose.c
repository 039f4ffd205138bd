/* Searches for a key pose: the elbow's swivel and the hand's orientation at the end of a move. This
 * is slow, so it runs when a move starts and never while sampling.
 *
 * A goal is met exactly while that is comfortable. Beyond that, the elbow moves, the hand turns a
 * little from its orientation, and a hand in the air a little from its place, whichever costs
 * least.
 *
 * Costs take angles in radians and lengths in arm lengths. Missing the goal costs linearly from
 * zero, so the goal is met exactly until the discomfort of doing so grows faster than that. */
#include "realizer/arm/plan/plan.h"

#define RELAXED_SWIVEL DEGREES(16)

/* The relaxed wrist, and then other seeds for a hand whose orientation is open. */
static const Wrist natural_wrists[] = {
    {DEGREES(14), DEGREES(6), DEGREES(-6)}, {DEGREES(-55), DEGREES(10), 0},
    {DEGREES(80), DEGREES(10), 0},          {DEGREES(-45), DEGREES(55), 0},
    {DEGREES(10), DEGREES(55), 0},          {DEGREES(-80), DEGREES(78), 0},
};

/* Four poses, one in each lane. The wrist follows from the contact, so a search cannot lose it. */
typedef struct {
    SimdRotation hand;
    SimdVector shift; /* of the contact from the search's point */
    SimdFloat swivel;

    /* Set by `evaluate`: the cheap part of each cost, and the wrist that `improve` needs for the
     * rest. */
    SimdFloat costs;
    SimdVector wrist;
} Candidates;

/* What a search tries to achieve, and how well it has done. */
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

    Candidates best; /* so far, in every lane */
    float cost;
} Search;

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
static Vector direction_for_roll(const Search *search) {
    SimdVector wrist = simd_vector(search->point);
    SimdArmChain chain;
    chains_solve(&chain, &search->arms, &wrist, simd_splat(RELAXED_SWIVEL));
    Vector line = rotate(lane_rotation(&chain.forearm, 0), X_AXIS);
    return unit(VECTOR(line.x / 2, search->goal->place.given ? line.y : 0, maximum(line.z, 0.3F)));
}

static void begin(Search *search, const Collider *collider, const ArmGoal *goal, Vector point) {
    assert(goal->place.nearness >= 0 && goal->place.nearness <= 1);
    const Contact *contacts = goal->place.contacts;
    JointOffsets joint_offsets = goal->joint_offsets;
    joint_offsets.angles[OFFSET_ELBOW] = 0;
    *search = (Search){collider,
                       goal,
                       chain_setup_uniform(collider->limb, joint_offsets),
                       point,
                       .wanted = IDENTITY_ROTATION,
                       .cost = INFINITY};
    search->best.hand = simd_rotation(IDENTITY_ROTATION);
    if (contacts[0].part && contacts[0].part < PART_FOREARM) {
        const SimdArmPose at_origin = {.hand = simd_rotation(IDENTITY_ROTATION)};
        search->touch = skin_at(collider->limb, &at_origin, 0, &goal->fingers, contacts);
    }
    Orientation orientation = goal->orientation;
    bool has_direction = is_nonzero(orientation.direction);
    if (is_nonzero(orientation.roll)) {
        orientation.direction = has_direction ? orientation.direction : direction_for_roll(search);
        search->wanted = orientation_frame(orientation);
        search->direction_weight = has_direction ? 1 : unasked_direction_weight;
        search->roll_weight = 1;
    } else if (has_direction) {
        search->wanted = rotation_between(X_AXIS, orientation.direction);
        search->direction_weight = 1;
    }
}

static SimdVector wrists_of(const Search *search, const Candidates *candidates) {
    return simd_subtract(simd_add(simd_vector(search->point), candidates->shift),
                         simd_rotate(candidates->hand, simd_vector(search->touch.point)));
}

/* ---- Costs ---- */

/* The angle by which a rotation moves an axis, from the sums of the quaternion's squared components
 * across and along that axis. */
static SimdFloat axis_moved(SimdFloat across_squared, SimdFloat along_squared) {
    return 2 * simd_atan2_positive(simd_sqrt(across_squared), simd_sqrt(along_squared));
}

static SimdFloat orientation_cost(const Search *search, SimdRotation hand) {
    if (search->direction_weight == 0) {
        return simd_splat(0);
    }
    SimdRotation miss = simd_relative(simd_rotation(search->wanted), hand);
    SimdRotation squared = {miss.x * miss.x, miss.y * miss.y, miss.z * miss.z, miss.w * miss.w};
    SimdFloat direction = axis_moved(squared.y + squared.z, squared.x + squared.w);
    SimdFloat roll = axis_moved(squared.x + squared.z, squared.y + squared.w);
    return search->direction_weight * penalized(&direction_penalty, direction) +
           search->roll_weight * penalized(&roll_penalty, roll);
}

/* Near the body, a fingertip comes in at a slant with the palm to the skin, and any other part of
 * the hand lies flat on it. */
static SimdFloat contact_cost(const Search *search, SimdRotation hand) {
    const Place *place = &search->goal->place;
    float freedom = place->nearness * (1 - search->direction_weight * search->roll_weight);
    if (freedom == 0) {
        return simd_splat(0);
    }
    SimdVector inward = simd_rotate(simd_inverse(hand), simd_vector(scale(place->outward, -1)));
    SimdFloat palm =
        penalized(&palm_penalty, simd_angle_between(simd_vector(scale(Y_AXIS, -1)), inward));
    if (!is_nonzero(search->touch.normal)) {
        return freedom * 4 * palm;
    }
    SimdFloat angle = simd_angle_between(simd_vector(search->touch.normal), inward);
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

static SimdFloat elbow_cost(const Search *search, const SimdArmChain *chain) {
    const CollisionField *trunk = &search->collider->rig->trunk_collision_field;
    float length = search->collider->limb->length;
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

static SimdFloat gap_cost(const Search *search, float weight, SimdFloat metres) {
    SimdFloat gap = metres / search->collider->limb->length;
    return weight * gap * (1 + (search->goal->place.given ? gap_growth : 0) * gap);
}

/* It may stop once all the costs are past the best, and then leaves `wrist` unset. */
static void evaluate(const Search *search, Candidates *candidates) {
    candidates->costs =
        orientation_cost(search, candidates->hand) + contact_cost(search, candidates->hand);
    if (!simd_any(candidates->costs < search->cost)) {
        return;
    }
    SimdVector wrists = wrists_of(search, candidates);
    SimdArmChain chain;
    chains_solve(&chain, &search->arms, &wrists, candidates->swivel);
    candidates->wrist = chain.wrist;
    candidates->costs += joint_cost(candidates, &chain) + elbow_cost(search, &chain);
    if (search->gap_weight > 0) {
        SimdFloat shortfall = simd_magnitude(simd_subtract(chain.wrist, wrists));
        SimdFloat gap =
            simd_magnitude(candidates->shift) + search->goal->place.nearness * shortfall;
        candidates->costs += gap_cost(search, search->gap_weight, gap);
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

/* Completes an evaluated candidate's cost, and returns whether it is the new best. A hand inside
 * the body will be pushed out when it is played, so that push counts as a gap. */
static bool improve(Search *search, const Candidates *candidates, int lane) {
    float cost = candidates->costs[lane];
    if (cost < search->cost && search->gap_weight > 0) {
        const Collider *collider = search->collider;
        Transform hand = {lane_rotation(&candidates->hand, lane),
                          lane_vector(&candidates->wrist, lane)};
        float metres = magnitude(collider_push_hand(collider, &search->hand_spheres, hand));
        metres +=
            search->goal->place.given ? 0 : distance_from_front(collider->limb, hand.translation);
        cost +=
            gap_cost(search, maximum(search->gap_weight, air_gap_weight), simd_splat(metres))[0];
    }
    if (!(cost < search->cost)) {
        return false;
    }
    search->best.hand = simd_rotation(lane_rotation(&candidates->hand, lane));
    search->best.shift = simd_vector(lane_vector(&candidates->shift, lane));
    search->best.swivel = simd_splat(candidates->swivel[lane]);
    search->cost = cost;
    return true;
}

/* ---- Seeds ---- */

enum { SWIVEL_SEEDS = 6, SETTLING_ROUNDS = 3, STEP_SIZES = 4, MAX_SWEEPS = 6 };

static const float seed_spacing = DEGREES(18), first_turn = DEGREES(12);
static const float first_shift = 0.05F; /* arm lengths */

/* Seeds for a hand that has an orientation but no location, in arm lengths from the shoulder. */
static const Vector position_seeds[] = {
    {{0.02F, -0.48F, 0.55F}}, {{0.08F, -0.15F, 0.48F}}, {{-0.25F, -0.38F, 0.5F}},
    {{0.4F, -0.42F, 0.45F}},  {{0.02F, 0.14F, 0.4F}},
};

/* Orients each hand as its forearm and wrist angles would. The wrist's position depends on the
 * orientation in turn, so this iterates. */
static void follow_forearm(const Search *search, SimdWrist wrists, Candidates *candidates) {
    Vector direction = search->goal->orientation.direction;
    SimdRotation bend = wrists_rotation(wrists);
    for (int round = 0; round < (is_nonzero(search->touch.point) ? SETTLING_ROUNDS : 1); round++) {
        SimdArmChain chain;
        SimdVector targets = wrists_of(search, candidates);
        chains_solve(&chain, &search->arms, &targets, candidates->swivel);
        SimdRotation hand = simd_compose(chain.forearm, bend);
        if (is_nonzero(direction)) {
            SimdRotation turn = simd_rotation_between(simd_x_axis(hand), simd_vector(direction));
            hand = simd_compose(turn, hand);
        }
        candidates->hand = hand;
    }
}

/* Tries each swivel, with each natural wrist if the hand may touch something and its roll is open.
 */
static void try_seeds(Search *search, Vector shift) {
    bool is_open = search->roll_weight == 0;
    int wrist_count = is_open && search->goal->place.nearness > 0 ? COUNT_OF(natural_wrists) : 1;
    for (int first = 0; first < SWIVEL_SEEDS * wrist_count; first += SIMD_LANES) {
        Candidates candidates = {simd_rotation(search->wanted), .shift = simd_vector(shift)};
        SimdWrist wrists = {0};
        for (int lane = 0; lane < SIMD_LANES; lane++) {
            int swivel = (first + lane) / wrist_count % SWIVEL_SEEDS;
            candidates.swivel[lane] = RELAXED_SWIVEL + seed_spacing * (float)(swivel - 1);
            put_wrist(&wrists, lane, natural_wrists[(first + lane) % wrist_count]);
        }
        if (is_open) {
            follow_forearm(search, wrists, &candidates);
        }
        evaluate(search, &candidates);
        for (int lane = 0; lane < SIMD_LANES; lane++) {
            improve(search, &candidates, lane);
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
    SimdFloat shifts = steps * first_shift * search->collider->limb->length;
    const Candidates *best = &search->best;
    return (Candidates){
        .hand = simd_compose(best->hand,
                             simd_rotation_from_vector(steps_from(VARY_TURN, varied, turns))),
        .shift = simd_add(best->shift, steps_from(VARY_SHIFT, varied, shifts)),
        .swivel = best->swivel + simd_where(varied == VARY_SWIVEL, turns),
    };
}

/* A compass search over the variables before `count`. It needs no gradient, which the costs lack.
 * At each size of step, it cycles through the variables and takes each step that lowers the cost,
 * until none does. */
static void descend(Search *search, int count) {
    float size = 1;
    for (int halvings = 0; halvings < STEP_SIZES; halvings++, size /= 2) {
        for (int turn = 0, end = count; turn < end && turn < MAX_SWEEPS * count;) {
            Candidates candidates = steps_in(search, turn % count, (turn + 1) % count, size);
            evaluate(search, &candidates);
            int lane = 0;
            while (lane < SIMD_LANES && !improve(search, &candidates, lane)) {
                lane++;
            }
            turn += lane < 2 ? 1 : 2;
            end = lane < SIMD_LANES ? turn + count : end;
        }
    }
}

/* An elbowRaise is on top of the swivel that the arm would have had, so it is added last. */
static IkTarget finish(Search *search) {
    Candidates *best = &search->best;
    if (search->goal->joint_offsets.angles[OFFSET_ELBOW] != 0) {
        search->arms = chain_setup_uniform(search->collider->limb, search->goal->joint_offsets);
        search->cost = INFINITY;
        evaluate(search, best);
        improve(search, best, 0);
        descend(search, VARY_SWIVEL);
    }
    SimdArmChain chain;
    SimdVector position = wrists_of(search, best);
    chains_solve(&chain, &search->arms, &position, best->swivel);
    Rotation forearm = lane_rotation(&chain.forearm, 0);
    Wrist wrist = wrist_nearest(compose(inverse(forearm), lane_rotation(&best->hand, 0)));
    Rotation hand = glms_quat_normalize(compose(forearm, wrist_rotation(wrist)));
    best->hand = simd_rotation(hand);
    position = wrists_of(search, best);
    assert(isfinite(search->cost));
    return (IkTarget){lane_vector(&position, 0),
                      {.swivel = best->swivel[0], .wrist = wrist, .lock = 1},
                      hand,
                      search->goal->joint_offsets};
}

IkTarget key_pose_for(const Collider *collider, const ArmGoal *goal) {
    const Limb *limb = collider->limb;
    const Place *place = &goal->place;
    if (goal_is_hanging(goal)) {
        return key_pose_at(collider, goal, limb->rest, NULL);
    }
    Search search;
    begin(&search, collider, goal, place->given ? place->anchored.point : limb->rest);
    search.gap_weight =
        place->given ? mix(air_gap_weight, skin_gap_weight, place->nearness) : free_gap_weight;
    hand_spheres_fit(&search.hand_spheres, limb, &goal->fingers);
    try_seeds(&search, (Vector){0});
    for (size_t i = 0; !place->given && i < COUNT_OF(position_seeds); i++) {
        try_seeds(&search, subtract(add_scaled(limb->shoulder, position_seeds[i], limb->length),
                                    limb->rest));
    }
    descend(&search, place->nearness < 1 && orientation_is_given(goal->orientation) ? VARY_COUNT
                                                                                    : VARY_SHIFT);
    return finish(&search);
}

IkTarget key_pose_at(const Collider *collider, const ArmGoal *goal, Vector position,
                     const Rotation *hand) {
    Search search;
    begin(&search, collider, goal, collider_clear_wrist(collider, position));
    search.touch.point = (Vector){0};
    if (hand && search.direction_weight * search.roll_weight < 1) {
        search.wanted = *hand;
        search.direction_weight = search.roll_weight = 1;
    }
    try_seeds(&search, (Vector){0});
    descend(&search, VARY_SHIFT);
    IkTarget key_pose = finish(&search);
    key_pose.position = position;
    return key_pose;
}
