#include "realizer/arm/pose/reach.h"

/* Lengths here are in arm lengths. The elbow's angle changes infinitely fast at full stretch. */
static const float easy_stretch = 0.93F, full_stretch = 0.995F;

/* The wrist stays ahead of a surface that is `folded` in front of the shoulder and falls back to
 * `behind` further out. That rules out both singularities: the shoulder itself, and straight
 * behind it, where the elbow has no defined side. */
static const float folded = 0.28F, behind = -0.4F;
static const float falls_from = 0.1F, falls_until = 0.7F, softness = 0.04F;

/* Holding a T-pose lifts the shoulders, so they drop from it when the arms hang. */
static const float hanging_shrug = DEGREES(-6);
static const float most_shrug = DEGREES(24), most_hunch = DEGREES(16);

/* The ranges of the joints, lifts and all. */
static const float lowest_swivel = DEGREES(-30), highest_swivel = DEGREES(135);
static const float lowest_shrug = DEGREES(-22), highest_shrug = DEGREES(45),
                   furthest_hunch = DEGREES(38);

static Wide soft_maximum(Wide a, Wide b) {
    Wide overlap = wide_positive(softness - wide_absolute(a - b));
    return wide_maximum(a, b) + wide_square(overlap) * (1 / (4 * softness));
}

/* The shoulder rises with a high hand, and comes forward with a far or crossing one. `way` is from
 * where it is in the T-pose. */
static WideRotation follow_with_clavicle(const Reachers *arms, WideVector way) {
    Wide shrug =
        wide_mix(wide(hanging_shrug), wide(most_shrug), wide_smooth_step(-0.35F, 1.1F, way.y));
    Wide hunch = most_hunch * wide_smooth_step(0.4F, 1.4F, way.z - way.x);
    HalfAngle up =
        half_angle(wide_clamp(shrug + arms->lifts[LIFT_SHRUG], lowest_shrug, highest_shrug));
    HalfAngle back =
        half_angle(-wide_minimum(hunch + arms->lifts[LIFT_HUNCH], wide(furthest_hunch)));
    return (WideRotation){back.sine * up.sine, back.sine * up.cosine, back.cosine * up.sine,
                          back.cosine * up.cosine};
}

static WideVector clear_of_singularities(WideVector way) {
    Wide aside = wide_root(wide_square(way.x) + wide_square(way.y));
    Wide fall = wide_smooth_step(falls_from, falls_until, aside);
    way.z = soft_maximum(way.z, wide_mix(wide(folded), wide(behind), fall));
    return way;
}

/* A straight arm that points forward with its elbow down, swivelled, then swung along `way`. */
static WideRotation straight_arm(WideVector way, Wide distance, Wide swivel) {
    HalfAngle half = half_angle(swivel - GLM_PI_2f);
    WideRotation forward = {half.sine, -half.cosine, half.sine, half.cosine};
    Wide ahead = distance + way.z;
    Wide normalizer = 0.5F / wide_root(distance * ahead); /* of both rotations together */
    return wide_compose(
        (WideRotation){-way.y * normalizer, way.x * normalizer, {0}, ahead * normalizer}, forward);
}

/* The angle between two sides of a triangle. */
static HalfAngle corner(Wide first, Wide second, Wide opposite) {
    Wide cosine =
        (wide_square(first) + wide_square(second) - wide_square(opposite)) / (2 * first * second);
    Wide half = wide_clamp(cosine, -1, 1) / 2;
    return (HalfAngle){wide_root(0.5F - half), wide_root(0.5F + half)};
}

void reaches_solve(Reaches *reaches, const Reachers *arms, const WideVector *wrist, Wide swivel) {
    Wide length = arms->upper_length + arms->lower_length;
    Wide per_length = 1 / length;
    WideRotation clavicle =
        follow_with_clavicle(arms, wide_scale(wide_subtract(*wrist, arms->shoulder), per_length));
    WideVector shoulder = wide_add(
        arms->clavicle, wide_rotate(clavicle, wide_subtract(arms->shoulder, arms->clavicle)));
    WideVector way =
        clear_of_singularities(wide_scale(wide_subtract(*wrist, shoulder), per_length));
    Wide stretch = wide_magnitude(way);
    Wide distance = wide_soft_limit(stretch, wide(easy_stretch), wide(full_stretch)) * length;

    swivel = wide_clamp(swivel + arms->lifts[LIFT_ELBOW], lowest_swivel, highest_swivel);
    WideRotation upper = turned_about_y(straight_arm(way, stretch, swivel),
                                        corner(arms->upper_length, distance, arms->lower_length));
    HalfAngle elbow = corner(arms->upper_length, arms->lower_length, distance);
    HalfAngle less_half_a_turn = {-elbow.cosine, elbow.sine};
    *reaches = (Reaches){clavicle,
                         upper,
                         turned_about_y(upper, less_half_a_turn),
                         shoulder,
                         wide_add_scaled(shoulder, wide_x_axis(upper), arms->upper_length),
                         wide_add_scaled(shoulder, way, distance / stretch)};
}

Reachers reachers_of(const Limb *const limbs[SLOTS], const Lifts *const lifts[SLOTS]) {
    return (Reachers){WIDE_VECTOR_OF(limbs, clavicle),
                      WIDE_VECTOR_OF(limbs, shoulder),
                      WIDE_OF(limbs, upper_length),
                      WIDE_OF(limbs, lower_length),
                      {WIDE_OF(lifts, angles[LIFT_ELBOW]), WIDE_OF(lifts, angles[LIFT_SHRUG]),
                       WIDE_OF(lifts, angles[LIFT_HUNCH])}};
}

Reachers reachers_alike(const Limb *limb, Lifts lifts) {
    return reachers_of((const Limb *[]){limb, limb, limb, limb},
                       (const Lifts *[]){&lifts, &lifts, &lifts, &lifts});
}

Reach reach_in(const Reaches *reaches, int slot) {
    return (Reach){rotation_in(&reaches->clavicle, slot), rotation_in(&reaches->upper, slot),
                   rotation_in(&reaches->forearm, slot),  vector_in(&reaches->shoulder, slot),
                   vector_in(&reaches->elbow, slot),      vector_in(&reaches->wrist, slot)};
}

Reach reach_solve(const Limb *limb, Vector wrist, float swivel, Lifts lifts) {
    Reachers arms = reachers_alike(limb, lifts);
    WideVector wrists = wide_vector(wrist);
    Reaches reaches;
    reaches_solve(&reaches, &arms, &wrists, wide(swivel));
    return reach_in(&reaches, 0);
}
