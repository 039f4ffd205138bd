/* Angles are radians, and lengths arm lengths. A departure costs in proportion from its very start,
 * so none is made until the discomfort that it saves grows faster than that. */
#include "realizer/arm/plan/effort.h"

#include "realizer/arm/flight/pose.h"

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

static float priced(const Price *price, float amount) {
    amount = fabsf(amount);
    return amount * (price->slope + price->curve * amount) +
           price->wall * square(fmaxf(amount - price->tolerance, 0));
}

static float angle_from(Vector a, Vector b) {
    return atan2f(magnitude(cross(a, b)), dot(a, b));
}

/* ---- Tasks ---- */

/* A palmor means most to its writer when the fingers point forward, as near as suits the place. */
static Vector pointing_for_roll(const Task *task) {
    Vector line = rotate(
        reach_solve(task->mount->limb, task->point, RELAXED_SWIVEL, task->lifts).forearm, X_AXIS);
    return unit(VECTOR(line.x / 2, task->wish->place.given ? line.y : 0, fmaxf(line.z, 0.3F)));
}

static Task task_of(const Mount *mount, const Wish *wish, Vector point) {
    const Contact *contacts = wish->place.contacts;
    Task task = {mount, wish, wish->lifts, point, .wanted = NO_ROTATION};
    task.lifts.angles[LIFT_ELBOW] = 0;
    if (contacts[0].part && contacts[0].part < PART_FOREARM) {
        task.touch = pose_skin(mount->limb,
                               &(ArmPose){.hand = NO_ROTATION, .fingers = wish->fingers}, contacts);
    }
    Facing facing = wish->facing;
    task.pointing_weight = is_nonzero(facing.pointing) ? 1 : 0;
    if (is_nonzero(facing.roll)) {
        facing.pointing = is_nonzero(facing.pointing) ? facing.pointing : pointing_for_roll(&task);
        task.wanted = facing_frame(facing);
        task.pointing_weight = fmaxf(task.pointing_weight, unasked_pointing_weight);
        task.roll_weight = 1;
    } else if (is_nonzero(facing.pointing)) {
        task.wanted = swing(X_AXIS, facing.pointing);
    }
    return task;
}

Task task_to_place(const Mount *mount, const Wish *wish) {
    const Place *place = &wish->place;
    Task task = task_of(mount, wish, place->given ? place->placing.point : mount->limb->rest);
    task.gap_weight =
        place->given ? mix(air_gap_weight, skin_gap_weight, place->nearness) : free_gap_weight;
    task.hull = hull_of(mount->limb, &wish->fingers);
    return task;
}

Task task_at(const Mount *mount, const Wish *wish, Vector wrist, const Rotation *hand) {
    Task task = task_of(mount, wish, wrist);
    task.touch.point = (Vector){0};
    if (hand && task.pointing_weight * task.roll_weight < 1) {
        task.wanted = *hand;
        task.pointing_weight = task.roll_weight = 1;
    }
    return task;
}

Vector task_wrist(const Task *task, const Attempt *attempt) {
    return subtract(add(task->point, attempt->shift), rotate(attempt->hand, task->touch.point));
}

Reach task_reach(const Task *task, const Attempt *attempt) {
    return reach_solve(task->mount->limb, task_wrist(task, attempt), attempt->swivel, task->lifts);
}

/* ---- Costs ---- */

static float miss_cost(const Task *task, Rotation hand) {
    float pointing = angle_from(rotate(hand, X_AXIS), rotate(task->wanted, X_AXIS));
    float roll = angle_from(rotate(hand, Y_AXIS), rotate(task->wanted, Y_AXIS));
    return task->pointing_weight * priced(&pointing_price, pointing) +
           task->roll_weight * priced(&roll_price, roll);
}

/* Near the body, a fingertip comes in at a slant with the palm to the skin, and any other part of
 * the hand lies flat on it. */
static float manner_cost(const Task *task, Rotation hand) {
    const Place *place = &task->wish->place;
    float freedom = place->nearness * (1 - task->pointing_weight * task->roll_weight);
    if (freedom == 0) {
        return 0;
    }
    Vector inward = rotate(inverse(hand), scale(place->outward, -1));
    float palm = priced(&palm_price, angle_from(scale(Y_AXIS, -1), inward));
    if (!is_nonzero(task->touch.normal)) {
        return freedom * 4 * palm;
    }
    float angle = angle_from(task->touch.normal, inward);
    return freedom * (place->contacts[0].part == PART_TIP ? priced(&slant_price, angle) + palm
                                                          : priced(&flat_price, angle));
}

static float range_cost(const Price *price, float share, float relaxed_share) {
    return priced(&(Price){.curve = price->curve}, relaxed_share) +
           priced(&(Price){.tolerance = price->tolerance, .wall = price->wall}, share) +
           past_range_wall * square(fmaxf(share - 1, 0));
}

static float joint_cost(const Attempt *attempt, const Reach *reach) {
    const Wrist relaxed = RELAXED_WRIST;
    Wrist wrist = wrist_from_rotation(compose(inverse(reach->forearm), attempt->hand), 0);
    Wrist change = {wrist.twist - relaxed.twist, wrist.flexion - relaxed.flexion,
                    wrist.deviation - relaxed.deviation};
    return range_cost(&bend_price, wrist_bend_share(wrist), wrist_bend_share(change)) +
           range_cost(&twist_price, wrist_twist_share(wrist), wrist_twist_share(change)) +
           priced(&swivel_price, attempt->swivel - RELAXED_SWIVEL) +
           past_range_wall * square(fminf(attempt->swivel - lowest_swivel, 0));
}

static float elbow_cost(const Task *task, const Reach *reach) {
    float length = task->mount->limb->length;
    const Ball balls[] = {{reach->elbow, elbow_radius * length},
                          {midpoint(reach->elbow, reach->wrist), forearm_radius * length}};
    float depth = magnitude(shield_push(&task->mount->rig->trunk_shield, balls, COUNT_OF(balls)));
    float usual =
        fminf(reach->shoulder.x + elbow_out * length, reach->wrist.x + elbow_beside_wrist * length);
    return priced(&elbow_price, depth / length) +
           priced(&tuck_price, fmaxf(usual - reach->elbow.x, 0) / length) +
           priced(&behind_price, fmaxf(reach->shoulder.z - reach->elbow.z, 0) / length);
}

static float gap_cost(const Task *task, float weight, float metres) {
    float gap = metres / task->mount->limb->length;
    return weight * gap * (1 + (task->wish->place.given ? gap_growth * gap : 0));
}

/* Metres. A hand that has no location stays before the chest if it is raised. */
static float straying(const Limb *limb, Vector wrist) {
    const float least_forward = 0.42F;
    const float most_across = 0.45F;
    Vector way = scale(subtract(wrist, limb->shoulder), 1 / limb->length);
    float raised = smooth_step(-0.95F, -0.6F, way.y);
    return limb->length *
           (fmaxf(raised * least_forward - way.z, 0) + fmaxf(-most_across - way.x, 0));
}

/* A hand that would be in the body is pushed out when it is played, and that is a gap too. */
static float place_cost(const Task *task, const Attempt *attempt, const Reach *reach) {
    Vector shortfall = subtract(reach->wrist, task_wrist(task, attempt));
    float gap = magnitude(attempt->shift) + task->wish->place.nearness * magnitude(shortfall);
    Vector push =
        mount_push_hand(task->mount, &task->hull, (Carriage){attempt->hand, reach->wrist});
    float stray = task->wish->place.given ? 0 : straying(task->mount->limb, reach->wrist);
    return gap_cost(task, task->gap_weight, gap) +
           gap_cost(task, fmaxf(task->gap_weight, air_gap_weight), magnitude(push) + stray);
}

float effort_of(const Task *task, const Attempt *attempt, float enough) {
    float cost = miss_cost(task, attempt->hand) + manner_cost(task, attempt->hand);
    if (cost > enough) {
        return cost;
    }
    Reach reach = task_reach(task, attempt);
    cost += joint_cost(attempt, &reach) + elbow_cost(task, &reach);
    return cost > enough || task->gap_weight == 0 ? cost : cost + place_cost(task, attempt, &reach);
}
