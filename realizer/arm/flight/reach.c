#include "realizer/arm/flight/reach.h"

#include "realizer/motion/curves.h"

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

static float soft_maximum(float a, float b) {
    float overlap = fmaxf(softness - fabsf(a - b), 0);
    return fmaxf(a, b) + square(overlap) / (4 * softness);
}

/* The shoulder rises with a high hand, and comes forward with a far or crossing one. */
static Rotation follow_with_clavicle(const Limb *limb, Vector wrist, Lifts lifts) {
    Vector way = scale(subtract(wrist, limb->shoulder), 1 / limb->length);
    float shrug = mix(hanging_shrug, most_shrug, smooth_step(-0.35F, 1.1F, way.y));
    float hunch = most_hunch * smooth_step(0.4F, 1.4F, way.z - way.x);
    shrug = clamp(shrug + lifts.angles[LIFT_SHRUG], lowest_shrug, highest_shrug);
    hunch = fminf(hunch + lifts.angles[LIFT_HUNCH], furthest_hunch);
    return compose(about(Y_AXIS, -hunch), about(Z_AXIS, shrug));
}

static Vector within_reach(Vector way) {
    float aside = hypotf(way.x, way.y);
    way.z = soft_maximum(way.z, mix(folded, behind, smooth_step(falls_from, falls_until, aside)));
    float stretch = magnitude(way);
    return scale(way, soft_limit(stretch, easy_stretch, full_stretch) / stretch);
}

/* The angle between two sides of a triangle. */
static float corner(float first, float second, float opposite) {
    return acosf(
        clamp((square(first) + square(second) - square(opposite)) / (2 * first * second), -1, 1));
}

Reach reach_solve(const Limb *limb, Vector wrist, float swivel, Lifts lifts) {
    swivel = clamp(swivel + lifts.angles[LIFT_ELBOW], lowest_swivel, highest_swivel);
    Reach reach = {.clavicle = follow_with_clavicle(limb, wrist, lifts)};
    Vector shoulder =
        add(limb->clavicle, rotate(reach.clavicle, subtract(limb->shoulder, limb->clavicle)));
    Vector way = within_reach(scale(subtract(wrist, shoulder), 1 / limb->length));
    float distance = magnitude(way) * limb->length;

    /* A straight arm that points forward with its elbow down, swivelled, then swung into place. */
    Rotation forward = compose(about(Z_AXIS, swivel - GLM_PI_2f), about(Y_AXIS, -GLM_PI_2f));
    Rotation line = compose(swing(Z_AXIS, unit(way)), forward);

    float flexion = GLM_PIf - corner(limb->upper_length, limb->lower_length, distance);
    reach.upper =
        compose(line, about(Y_AXIS, corner(limb->upper_length, distance, limb->lower_length)));
    reach.forearm = compose(reach.upper, about(Y_AXIS, -flexion));
    reach.shoulder = shoulder;
    reach.elbow = add_scaled(shoulder, rotate(reach.upper, X_AXIS), limb->upper_length);
    reach.wrist = add_scaled(shoulder, way, limb->length);
    return reach;
}
