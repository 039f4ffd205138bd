/* Angles are radians, and lengths arm lengths. A departure costs in proportion from its very start,
 * so none is made until the discomfort that it saves grows faster than that. */
#include "realizer/arm/plan/effort.h"

#include "realizer/arm/ik/skin.h"

/* slope * x + curve * x^2, and then steeply more past `tolerance`. */
typedef struct {
    float slope, curve, tolerance, wall;
} Price;

// clang-format off
static const Price pointing_price = {1.0F, 7,     DEGREES(20), 200};
static const Price roll_price =     {0.8F, 5,     DEGREES(24), 200};
static const Price bend_price =     {0,    0.35F, 0.7F,        7};  /* of the share of its range */
static const Price twist_price =    {0,    0.3F,  0.7F,        7};
static const Price swivel_price =   {0,    0.9F,  DEGREES(55), 3};
static const Price elbow_price =    {4,    250,   0,           0};  /* of its depth in the trunk */
static const Price behind_price =   {0,    0,     0.1F,        70}; /* of the elbow, from the shoulder */
static const Price tuck_price =     {0.5F, 14,    0,           0};  /* of the elbow, in from its usual line */
static const Price flat_price =     {0.8F, 2,     0,           0};  /* of a side that should face the skin */
static const Price slant_price =    {0,    0,     DEGREES(50), 1.5F};
static const Price palm_price =     {0,    0.22F, 0,           0};
// clang-format on

static const float past_range_wall = 400, lowest_swivel = DEGREES(-25);

/* Of a gap between the contact and its place. It grows tenfold over an arm's length. */
static const float free_gap_weight = 0.12F, air_gap_weight = 6, skin_gap_weight = 50,
                   gap_growth = 10;

static const float unasked_pointing_weight = 0.15F;

/* An elbow stays this far out from its shoulder, until the wrist crosses over and draws it in. */
static const float elbow_out = 0.08F, elbow_beside_wrist = 0.3F;

static const float elbow_radius = 0.06F, forearm_radius = 0.045F;

/* `amount` is not negative. The price is a constant, so the terms that it lacks fold away. */
static inline SimdFloat priced(const Price *price, SimdFloat amount) {
    SimdFloat cost = amount * (price->slope + price->curve * amount);
    return price->wall > 0
               ? cost + price->wall * simd_square(simd_positive(amount - price->tolerance))
               : cost;
}

/* ---- Tasks ---- */

/* A palmor means most to its writer when the fingers point forward, as near as suits the place. */
static Vector pointing_for_roll(const Task *task, Lifts lifts) {
    Vector line = rotate(
        reach_solve(task->collider->limb, task->point, RELAXED_SWIVEL, lifts).forearm, X_AXIS);
    return unit(VECTOR(line.x / 2, task->goal->place.given ? line.y : 0, maximum(line.z, 0.3F)));
}

static void set_task(Task *task, const Collider *collider, const ArmGoal *goal, Vector point) {
    const Contact *contacts = goal->place.contacts;
    Lifts lifts = goal->lifts;
    lifts.angles[LIFT_ELBOW] = 0;
    *task = (Task){collider, goal, reachers_alike(collider->limb, lifts), point,
                   .wanted = IDENTITY_ROTATION};
    if (contacts[0].part && contacts[0].part < PART_FOREARM) {
        task->touch =
            skin_at(collider->limb, &(ArmPose){.hand = IDENTITY_ROTATION, .fingers = goal->fingers},
                    contacts);
    }
    Facing facing = goal->facing;
    task->pointing_weight = is_nonzero(facing.pointing) ? 1 : 0;
    if (is_nonzero(facing.roll)) {
        facing.pointing =
            is_nonzero(facing.pointing) ? facing.pointing : pointing_for_roll(task, lifts);
        task->wanted = facing_frame(facing);
        task->pointing_weight = maximum(task->pointing_weight, unasked_pointing_weight);
        task->roll_weight = 1;
    } else if (is_nonzero(facing.pointing)) {
        task->wanted = swing(X_AXIS, facing.pointing);
    }
}

void task_to_place(Task *task, const Collider *collider, const ArmGoal *goal) {
    const Place *place = &goal->place;
    set_task(task, collider, goal, place->given ? place->placing.point : collider->limb->rest);
    task->gap_weight =
        place->given ? mix(air_gap_weight, skin_gap_weight, place->nearness) : free_gap_weight;
    hull_fit(&task->hull, collider->limb, &goal->fingers);
}

void task_at(Task *task, const Collider *collider, const ArmGoal *goal, Vector wrist,
             const Rotation *hand) {
    set_task(task, collider, goal, wrist);
    task->touch.point = (Vector){0};
    if (hand && task->pointing_weight * task->roll_weight < 1) {
        task->wanted = *hand;
        task->pointing_weight = task->roll_weight = 1;
    }
}

SimdVector task_wrists(const Task *task, const Attempts *attempts) {
    return simd_subtract(simd_add(simd_vector(task->point), attempts->shift),
                         simd_rotate(attempts->hand, simd_vector(task->touch.point)));
}

void task_reach(const Task *task, const Attempts *attempts, Reaches *reaches) {
    SimdVector wrists = task_wrists(task, attempts);
    reaches_solve(reaches, &task->arms, &wrists, attempts->swivel);
}

/* ---- Costs ---- */

/* How far a rotation moves an axis, from the squares of its parts across and along that axis. */
static SimdFloat axis_moved(SimdFloat across_squared, SimdFloat along_squared) {
    return 2 * simd_slope_angle(simd_sqrt(across_squared), simd_sqrt(along_squared));
}

static SimdFloat miss_cost(const Task *task, SimdRotation hand) {
    if (task->pointing_weight == 0) {
        return simd_splat(0);
    }
    SimdRotation miss = simd_within(simd_rotation(task->wanted), hand);
    SimdRotation squared = {miss.x * miss.x, miss.y * miss.y, miss.z * miss.z, miss.w * miss.w};
    SimdFloat pointing = axis_moved(squared.y + squared.z, squared.x + squared.w);
    SimdFloat roll = axis_moved(squared.x + squared.z, squared.y + squared.w);
    return task->pointing_weight * priced(&pointing_price, pointing) +
           task->roll_weight * priced(&roll_price, roll);
}

/* Near the body, a fingertip comes in at a slant with the palm to the skin, and any other part of
 * the hand lies flat on it. */
static SimdFloat manner_cost(const Task *task, SimdRotation hand) {
    const Place *place = &task->goal->place;
    float freedom = place->nearness * (1 - task->pointing_weight * task->roll_weight);
    if (freedom == 0) {
        return simd_splat(0);
    }
    SimdVector inward = simd_rotate(simd_inverse(hand), simd_vector(scale(place->outward, -1)));
    SimdFloat palm = priced(&palm_price, simd_angle_from(simd_vector(scale(Y_AXIS, -1)), inward));
    if (!is_nonzero(task->touch.normal)) {
        return freedom * 4 * palm;
    }
    SimdFloat angle = simd_angle_from(simd_vector(task->touch.normal), inward);
    return freedom * (place->contacts[0].part == PART_TIP ? priced(&slant_price, angle) + palm
                                                          : priced(&flat_price, angle));
}

static inline SimdFloat range_cost(const Price *price, SimdFloat share, SimdFloat relaxed_share) {
    return price->curve * simd_square(relaxed_share) +
           price->wall * simd_square(simd_positive(share - price->tolerance)) +
           past_range_wall * simd_square(simd_positive(share - 1));
}

static SimdFloat joint_cost(const Attempts *attempts, const Reaches *reach) {
    const Wrist relaxed = RELAXED_WRIST;
    SimdWrist wrist =
        wrists_from_rotation(simd_within(reach->forearm, attempts->hand), simd_splat(0));
    SimdWrist change = {wrist.twist - relaxed.twist, wrist.flexion - relaxed.flexion,
                        wrist.deviation - relaxed.deviation};
    return range_cost(&bend_price, wrists_bend_share(wrist), wrists_bend_share(change)) +
           range_cost(&twist_price, wrists_twist_share(wrist), wrists_twist_share(change)) +
           priced(&swivel_price, simd_abs(attempts->swivel - RELAXED_SWIVEL)) +
           past_range_wall * simd_square(simd_positive(lowest_swivel - attempts->swivel));
}

static SimdFloat elbow_cost(const Task *task, const Reaches *reach) {
    const CollisionField *trunk = &task->collider->rig->trunk_collision_field;
    float length = task->collider->limb->length;
    Spheres elbow = {reach->elbow, simd_splat(elbow_radius * length)};
    Spheres forearm = {simd_scale(simd_add(reach->elbow, reach->wrist), simd_splat(0.5F)),
                       simd_splat(forearm_radius * length)};
    SimdFloat depth =
        simd_maximum(collision_field_depth(trunk, &elbow), collision_field_depth(trunk, &forearm));
    SimdFloat usual = simd_minimum(reach->shoulder.x + elbow_out * length,
                                   reach->wrist.x + elbow_beside_wrist * length);
    return priced(&elbow_price, depth / length) +
           priced(&tuck_price, simd_positive(usual - reach->elbow.x) / length) +
           priced(&behind_price, simd_positive(reach->shoulder.z - reach->elbow.z) / length);
}

static SimdFloat gap_cost(const Task *task, float weight, SimdFloat metres) {
    SimdFloat gap = metres / task->collider->limb->length;
    return weight * gap * (1 + (task->goal->place.given ? gap_growth : 0) * gap);
}

static SimdFloat place_cost(const Task *task, const Attempts *attempts, SimdVector shortfall) {
    return gap_cost(task, task->gap_weight,
                    simd_magnitude(attempts->shift) +
                        task->goal->place.nearness * simd_magnitude(shortfall));
}

void efforts_begin(Efforts *efforts, const Task *task, const Attempts *attempts, float enough) {
    efforts->costs = miss_cost(task, attempts->hand) + manner_cost(task, attempts->hand);
    if (!any(efforts->costs < enough)) {
        return;
    }
    SimdVector wrists = task_wrists(task, attempts);
    Reaches reach;
    reaches_solve(&reach, &task->arms, &wrists, attempts->swivel);
    efforts->hands = (SimdTransform){attempts->hand, reach.wrist};
    efforts->costs += joint_cost(attempts, &reach) + elbow_cost(task, &reach);
    if (task->gap_weight > 0) {
        efforts->costs += place_cost(task, attempts, simd_subtract(reach.wrist, wrists));
    }
}

/* Metres. A hand that has no location stays before the chest if it is raised. */
static float straying(const Limb *limb, Vector wrist) {
    const float least_forward = 0.42F;
    const float most_across = 0.45F;
    Vector way = scale(subtract(wrist, limb->shoulder), 1 / limb->length);
    float raised = smooth_step(-0.95F, -0.6F, way.y);
    return limb->length *
           (maximum(raised * least_forward - way.z, 0) + maximum(-most_across - way.x, 0));
}

/* A hand that would be in the body is pushed out when it is played, and that is a gap too. */
float efforts_finish(const Efforts *efforts, const Task *task, int lane) {
    if (task->gap_weight == 0) {
        return efforts->costs[lane];
    }
    Transform hand = transform_in(&efforts->hands, lane);
    float metres = magnitude(collider_push_hand(task->collider, &task->hull, hand)) +
                   (task->goal->place.given ? 0 : straying(task->collider->limb, hand.shift));
    return efforts->costs[lane] +
           gap_cost(task, maximum(task->gap_weight, air_gap_weight), simd_splat(metres))[0];
}
