#include "realizer/arm/ik/reach.h"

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

static SimdFloat soft_maximum(SimdFloat a, SimdFloat b) {
    SimdFloat overlap = simd_positive(softness - simd_abs(a - b));
    return simd_maximum(a, b) + simd_square(overlap) * (1 / (4 * softness));
}

/* The shoulder rises with a high hand, and comes forward with a far or crossing one. `way` is from
 * where it is in the T-pose. */
static SimdRotation follow_with_clavicle(const Reachers *arms, SimdVector way) {
    SimdFloat shrug = simd_mix(simd_splat(hanging_shrug), simd_splat(most_shrug),
                               simd_smooth_step(-0.35F, 1.1F, way.y));
    SimdFloat hunch = most_hunch * simd_smooth_step(0.4F, 1.4F, way.z - way.x);
    HalfAngle up =
        half_angle(simd_clamp(shrug + arms->lifts[LIFT_SHRUG], lowest_shrug, highest_shrug));
    HalfAngle back =
        half_angle(-simd_minimum(hunch + arms->lifts[LIFT_HUNCH], simd_splat(furthest_hunch)));
    return (SimdRotation){back.sine * up.sine, back.sine * up.cosine, back.cosine * up.sine,
                          back.cosine * up.cosine};
}

static SimdVector clear_of_singularities(SimdVector way) {
    SimdFloat aside = simd_sqrt(simd_square(way.x) + simd_square(way.y));
    SimdFloat fall = simd_smooth_step(falls_from, falls_until, aside);
    way.z = soft_maximum(way.z, simd_mix(simd_splat(folded), simd_splat(behind), fall));
    return way;
}

/* A straight arm that points forward with its elbow down, swivelled, then swung along `way`. */
static SimdRotation straight_arm(SimdVector way, SimdFloat distance, SimdFloat swivel) {
    HalfAngle half = half_angle(swivel - GLM_PI_2f);
    SimdRotation forward = {half.sine, -half.cosine, half.sine, half.cosine};
    SimdFloat ahead = distance + way.z;
    SimdFloat normalizer = 0.5F / simd_sqrt(distance * ahead); /* of both rotations together */
    return simd_compose(
        (SimdRotation){-way.y * normalizer, way.x * normalizer, {0}, ahead * normalizer}, forward);
}

/* The angle between two sides of a triangle. */
static HalfAngle corner(SimdFloat first, SimdFloat second, SimdFloat opposite) {
    SimdFloat cosine =
        (simd_square(first) + simd_square(second) - simd_square(opposite)) / (2 * first * second);
    SimdFloat half = simd_clamp(cosine, -1, 1) / 2;
    return (HalfAngle){simd_sqrt(0.5F - half), simd_sqrt(0.5F + half)};
}

void reaches_solve(Reaches *reaches, const Reachers *arms, const SimdVector *wrist,
                   SimdFloat swivel) {
    SimdFloat length = arms->upper_length + arms->lower_length;
    SimdFloat per_length = 1 / length;
    SimdRotation clavicle =
        follow_with_clavicle(arms, simd_scale(simd_subtract(*wrist, arms->shoulder), per_length));
    SimdVector shoulder = simd_add(
        arms->clavicle, simd_rotate(clavicle, simd_subtract(arms->shoulder, arms->clavicle)));
    SimdVector way =
        clear_of_singularities(simd_scale(simd_subtract(*wrist, shoulder), per_length));
    SimdFloat stretch = simd_magnitude(way);
    SimdFloat distance =
        simd_soft_limit(stretch, simd_splat(easy_stretch), simd_splat(full_stretch)) * length;

    swivel = simd_clamp(swivel + arms->lifts[LIFT_ELBOW], lowest_swivel, highest_swivel);
    SimdRotation upper = turned_about_y(straight_arm(way, stretch, swivel),
                                        corner(arms->upper_length, distance, arms->lower_length));
    HalfAngle elbow = corner(arms->upper_length, arms->lower_length, distance);
    HalfAngle less_half_a_turn = {-elbow.cosine, elbow.sine};
    *reaches = (Reaches){clavicle,
                         upper,
                         turned_about_y(upper, less_half_a_turn),
                         shoulder,
                         simd_add_scaled(shoulder, simd_x_axis(upper), arms->upper_length),
                         simd_add_scaled(shoulder, way, distance / stretch)};
}

Reachers reachers_of(const Limb *const limbs[SIMD_LANES], const Lifts *const lifts[SIMD_LANES]) {
    return (Reachers){SIMD_GATHER_VECTORS(limbs, clavicle),
                      SIMD_GATHER_VECTORS(limbs, shoulder),
                      SIMD_GATHER(limbs, upper_length),
                      SIMD_GATHER(limbs, lower_length),
                      {SIMD_GATHER(lifts, angles[LIFT_ELBOW]),
                       SIMD_GATHER(lifts, angles[LIFT_SHRUG]),
                       SIMD_GATHER(lifts, angles[LIFT_HUNCH])}};
}

Reachers reachers_alike(const Limb *limb, Lifts lifts) {
    return reachers_of((const Limb *[]){limb, limb, limb, limb},
                       (const Lifts *[]){&lifts, &lifts, &lifts, &lifts});
}

Reach reach_in(const Reaches *reaches, int lane) {
    return (Reach){rotation_in(&reaches->clavicle, lane), rotation_in(&reaches->upper, lane),
                   rotation_in(&reaches->forearm, lane),  vector_in(&reaches->shoulder, lane),
                   vector_in(&reaches->elbow, lane),      vector_in(&reaches->wrist, lane)};
}

Reach reach_solve(const Limb *limb, Vector wrist, float swivel, Lifts lifts) {
    Reachers arms = reachers_alike(limb, lifts);
    SimdVector wrists = simd_vector(wrist);
    Reaches reaches;
    reaches_solve(&reaches, &arms, &wrists, simd_splat(swivel));
    return reach_in(&reaches, 0);
}
