#include "realizer/arm/posture.h"

#include "bml/memory.h"
#include "realizer/arm/reach.h"
#include "realizer/motion/curves.h"

enum { SWIVEL_STEPS = 9, REFINEMENTS = 4, CONTACT_ROUNDS = 8 };

static const float lowest_swivel = DEGREES(-25), highest_swivel = DEGREES(95);
static const float relaxed_swivel = DEGREES(18), relaxed_twist = DEGREES(22);

/* Costs are squares of angles in radians, or of shares, times these weights. */
static const float miss_weight = 12, natural_miss_weight = 1.5F;
static const float strain_weight = 0.35F, swivel_weight = 0.55F, trunk_weight = 25;
static const float gap_weight = 10000; /* for square metres */

/* Slopes. */
static const float droop = 0.35F, upward_lean = 0.25F, fingertip_slant = 0.6F;

static const float elbow_radii = 4; /* in finger radii */
static const float contact_tolerance_metres = 0.0005F;

/* Where a hand with no location may go so as to face as it is asked: arm lengths from the
 * shoulder. Leaving its rest costs something. */
static const Vector perches[] = {
    {{0.02F, -0.48F, 0.55F}}, {{0.08F, -0.15F, 0.48F}}, {{-0.25F, -0.38F, 0.5F}},
    {{0.4F, -0.42F, 0.45F}},  {{0.02F, 0.14F, 0.4F}},
};
static const float perch_cost = 0.12F;

/* Other ways to point at a contact, when the message names none. */
static const Vector approaches[] = {
    {{0, 1, -0.3F}}, {{0, 1, -1}}, {{0, 0.2F, -1}}, {{-1, 0.3F, -0.6F}}, {{0, -0.6F, -1}}};
static const float visible_gap_metres = 0.01F;

typedef struct {
    const Limb *limb;
    const Wish *wish;
    Skin touch;           /* the contact, in the hand's frame; zero for the wrist */
    const Rotation *hand; /* if set, the orientation to make in place of the wish's */
} Search;

static bool is_given(Vector direction) {
    return dot(direction, direction) > 0;
}

static bool is_asked(Facing facing) {
    return is_given(facing.pointing) || is_given(facing.roll);
}

static Skin touch_of(const Limb *limb, const Wish *wish) {
    const Contact *contacts = wish->place.contacts;
    if (!contacts[0].part) {
        return (Skin){0};
    }
    Skin first = fingers_skin(limb, &wish->fingers, contacts[0]);
    Skin second = contacts[1].part ? fingers_skin(limb, &wish->fingers, contacts[1]) : first;
    return (Skin){midpoint(first.point, second.point), midpoint(first.normal, second.normal)};
}

/* A free hand droops from the forearm's line. Near the body a fingertip comes in at a slant, and
 * any other part of the hand lies along the skin. */
static Vector natural_pointing(const Search *search, Vector forearm) {
    const Place *place = &search->wish->place;
    if (!place->given) {
        return unit(add_scaled(forearm, Y_AXIS, -droop));
    }
    Vector along_skin = unit(across(add_scaled(forearm, Y_AXIS, upward_lean), place->outward));
    float slant = fingertip_slant * fmaxf(search->touch.normal.x, 0);
    Vector near = unit(add_scaled(along_skin, place->outward, -slant));
    return unit(glms_vec3_lerp(forearm, near, place->nearness));
}

/* Rolls the hand about its own axis until the side that touches faces the skin. */
static Rotation face_the_skin(const Search *search, Rotation hand) {
    const Place *place = &search->wish->place;
    Vector normal = is_given(search->touch.normal) ? search->touch.normal : scale(Y_AXIS, -1);
    Vector side = across(normal, X_AXIS);
    Vector inward = rotate(inverse(hand), scale(place->outward, -1));
    float roll = atan2f(cross(side, inward).x, dot(side, inward));
    return compose(
        hand, about(X_AXIS, roll * place->nearness * smooth_step(0.1F, 0.5F, magnitude(side))));
}

/* A palmor means most to its writer when the fingers point forward, which a free hand can do. */
static Vector more_forward(Vector pointing, bool is_placed) {
    return unit(VECTOR(pointing.x / 2, is_placed ? pointing.y : 0, fmaxf(pointing.z, 0.3F)));
}

static Rotation wanted_hand(const Search *search, Rotation forearm) {
    Facing facing = search->wish->facing;
    Vector line = rotate(forearm, X_AXIS);
    bool has_roll = is_given(facing.roll);
    if (!is_given(facing.pointing)) {
        facing.pointing = natural_pointing(search, line);
        facing.pointing =
            has_roll ? more_forward(facing.pointing, search->wish->place.given) : facing.pointing;
    }
    if (has_roll) {
        return facing_frame(facing);
    }
    Rotation relaxed = compose(forearm, about(X_AXIS, relaxed_twist));
    return face_the_skin(search, compose(swing(line, facing.pointing), relaxed));
}

/* 0 outside the trunk, and 1 at its centre. */
static float depth_in_trunk(const Limb *limb, Vector point) {
    Vector offset = subtract(point, limb->trunk_centre);
    float padding = elbow_radii * limb->finger_radius;
    return fmaxf(1 - hypotf(offset.x / (limb->trunk_half_width + padding),
                            offset.z / (limb->trunk_half_depth + padding)),
                 0);
}

/* An orientation that nobody asked for is less worth lifting the elbow for. */
static float weight_of_miss(const Search *search) {
    return is_asked(search->wish->facing) ? miss_weight : natural_miss_weight;
}

static Posture try_swivel(const Search *search, Vector position, float swivel) {
    Reach reach = reach_solve(search->limb, position, swivel);
    Rotation wanted = search->hand ? *search->hand : wanted_hand(search, reach.forearm);
    Posture posture = {position, swivel,
                       .wrist = wrist_nearest(compose(inverse(reach.forearm), wanted))};
    posture.hand = compose(reach.forearm, wrist_rotation(posture.wrist));
    posture.cost = weight_of_miss(search) * square(angle_between(posture.hand, wanted)) +
                   strain_weight * wrist_strain(posture.wrist) +
                   swivel_weight * square(swivel - relaxed_swivel) +
                   trunk_weight * square(depth_in_trunk(search->limb, reach.elbow));
    return posture;
}

static Posture cheaper(Posture a, Posture b) {
    return b.cost < a.cost ? b : a;
}

static Posture search_swivels(const Search *search, Vector position) {
    float step = (highest_swivel - lowest_swivel) / (SWIVEL_STEPS - 1);
    Posture best = {.cost = INFINITY};
    for (int i = 0; i < SWIVEL_STEPS; i++) {
        best = cheaper(best, try_swivel(search, position, lowest_swivel + (float)i * step));
    }
    for (int i = 0; i < REFINEMENTS; i++) {
        step /= 2;
        float swivel = best.swivel;
        best = cheaper(best, try_swivel(search, position, fmaxf(swivel - step, lowest_swivel)));
        best = cheaper(best, try_swivel(search, position, fminf(swivel + step, highest_swivel)));
    }
    return best;
}

Posture posture_at(const Limb *limb, const Wish *wish, Vector position) {
    return search_swivels(&(Search){limb, wish, .touch = touch_of(limb, wish)}, position);
}

static Posture try_perch(const Search *search, Vector position, float cost) {
    Posture posture = search_swivels(search, position);
    Vector knuckle = rotate(posture.hand, search->limb->digits[MIDDLE_FINGER].base);
    Vector fingertips = add_scaled(position, knuckle, 2);
    posture.cost += cost + trunk_weight * square(depth_in_trunk(search->limb, fingertips));
    return posture;
}

static Posture search_perches(const Search *search) {
    const Limb *limb = search->limb;
    Posture best = try_perch(search, limb->rest, 0);
    for (size_t i = 0; is_asked(search->wish->facing) && i < COUNT_OF(perches); i++) {
        best = cheaper(best, try_perch(search, add_scaled(limb->shoulder, perches[i], limb->length),
                                       perch_cost));
    }
    return best;
}

static Vector wrist_for_contact(const Search *search, Rotation hand) {
    return subtract(search->wish->place.point, rotate(hand, search->touch.point));
}

/* Where the wrist cannot go, as close to its own shoulder, touching the skin matters more than the
 * orientation: the hand turns about the contact until it can. */
static Rotation turn_into_reach(const Search *search, Rotation hand) {
    const Place *place = &search->wish->place;
    for (int round = 0; round < CONTACT_ROUNDS; round++) {
        Vector wanted = wrist_for_contact(search, hand);
        Vector shortfall = subtract(reach_solve(search->limb, wanted, 0).wrist, wanted);
        if (magnitude(shortfall) * place->nearness < contact_tolerance_metres) {
            break;
        }
        Vector lever = subtract(wanted, place->point);
        hand =
            compose(swing(unit(lever), unit(add_scaled(lever, shortfall, place->nearness))), hand);
    }
    return hand;
}

/* A natural orientation depends on where the wrist is, which depends on the orientation. */
static Rotation settle_orientation(const Search *search) {
    const float damping = 0.6F;
    Vector position = search->wish->place.point;
    Rotation hand = NO_ROTATION;
    for (int round = 0; round < CONTACT_ROUNDS; round++) {
        hand = wanted_hand(search, reach_solve(search->limb, position, relaxed_swivel).forearm);
        position = glms_vec3_lerp(position, wrist_for_contact(search, hand), damping);
    }
    return hand;
}

/* Adds what only the whole posture shows: a gap at the contact, or a forearm in the trunk. */
static Posture judged(const Search *search, Posture posture) {
    Reach reach = reach_solve(search->limb, posture.position, posture.swivel);
    Vector reached = glms_vec3_lerp(posture.position, reach.wrist, search->wish->place.nearness);
    posture.gap = magnitude(subtract(reached, wrist_for_contact(search, posture.hand)));
    float depth = depth_in_trunk(search->limb, midpoint(reach.elbow, reach.wrist));
    posture.cost += gap_weight * square(posture.gap) + trunk_weight * square(depth);
    return posture;
}

/* With an orientation that the joints can make, one round is exact. Otherwise the wrist moves to
 * suit the orientation that they do make. */
static Posture touch_with(const Search *search) {
    const Rotation wanted = turn_into_reach(search, settle_orientation(search));
    Search fixed = {search->limb, search->wish, search->touch, &wanted};
    Vector position = wrist_for_contact(search, wanted);
    Posture best = {.cost = INFINITY};
    for (int round = 0; round < CONTACT_ROUNDS; round++) {
        Posture posture = judged(search, search_swivels(&fixed, position));
        position = wrist_for_contact(search, posture.hand);
        if (magnitude(subtract(position, posture.position)) < contact_tolerance_metres) {
            return posture;
        }
        best = cheaper(best, posture);
    }
    return best;
}

/* Near its own shoulder, a hand that follows the forearm cannot touch, but a turned one may. */
static Posture search_contact(const Search *search) {
    const Wish *wish = search->wish;
    if (!is_given(search->touch.point)) {
        return search_swivels(search, wish->place.point);
    }
    Posture best = touch_with(search);
    bool may_turn = !is_given(wish->facing.pointing) && best.gap > visible_gap_metres;
    for (size_t i = 0; may_turn && i < COUNT_OF(approaches); i++) {
        Wish other = *wish;
        other.facing.pointing = unit(approaches[i]);
        Search turned = {search->limb, &other, .touch = search->touch};
        Posture posture = touch_with(&turned);
        best = cheaper(best, posture);
    }
    return best;
}

Posture posture_for(const Limb *limb, const Wish *wish) {
    Search search = {limb, wish, .touch = touch_of(limb, wish)};
    return wish->place.given ? search_contact(&search) : search_perches(&search);
}
