#include "realizer/arm/ik/chain.h"

/* Lengths here are in arm lengths. The elbow's angle changes infinitely fast at full stretch, so
 * the distance to the wrist is eased between these two. */
static const float soft_stretch = 0.93F, full_stretch = 0.995F;

/* The wrist stays ahead of a surface that is `folded` in front of the shoulder and falls back to
 * `behind` further out. That rules out both singularities: the shoulder itself, and straight
 * behind it, where the elbow has no defined side. */
static const float folded = 0.28F, behind = -0.4F;
static const float falls_from = 0.1F, falls_until = 0.7F, softness = 0.04F;

/* Holding a T-pose lifts the shoulders, so they drop from it when the arms hang. */
static const float hanging_shrug = DEGREES(-6);
static const float most_shrug = DEGREES(24), most_hunch = DEGREES(16);

/* The joints' ranges, which include what a gesture adds. */
static const float lowest_swivel = DEGREES(-30), highest_swivel = DEGREES(135);
static const float lowest_shrug = DEGREES(-22), highest_shrug = DEGREES(45),
                   furthest_hunch = DEGREES(38);

static SimdFloat soft_maximum(SimdFloat a, SimdFloat b) {
    SimdFloat overlap = simd_positive(softness - simd_abs(a - b));
    return simd_maximum(a, b) + simd_square(overlap) * (1 / (4 * softness));
}

/* The shoulder rises with a high hand, and comes forward with a far or crossing one. `offset` is
 * from the shoulder's T-pose position to the wrist. */
static SimdRotation follow_with_clavicle(const ChainSetup *arms, SimdVector offset) {
    SimdFloat shrug = simd_mix(simd_splat(hanging_shrug), simd_splat(most_shrug),
                               simd_smooth_step(-0.35F, 1.1F, offset.y));
    SimdFloat hunch = most_hunch * simd_smooth_step(0.4F, 1.4F, offset.z - offset.x);
    HalfAngle up = half_angle(
        simd_clamp(shrug + arms->joint_offsets[OFFSET_SHRUG], lowest_shrug, highest_shrug));
    HalfAngle back = half_angle(
        -simd_minimum(hunch + arms->joint_offsets[OFFSET_HUNCH], simd_splat(furthest_hunch)));
    return (SimdRotation){back.sine * up.sine, back.sine * up.cosine, back.cosine * up.sine,
                          back.cosine * up.cosine};
}

static SimdVector clear_of_singularities(SimdVector offset) {
    SimdFloat aside = simd_sqrt(simd_square(offset.x) + simd_square(offset.y));
    SimdFloat fall = simd_smooth_step(falls_from, falls_until, aside);
    offset.z = soft_maximum(offset.z, simd_mix(simd_splat(folded), simd_splat(behind), fall));
    return offset;
}

/* A straight arm that points forward with its elbow down, swivelled, then swung along `offset`. */
static SimdRotation straight_arm(SimdVector offset, SimdFloat distance, SimdFloat swivel) {
    HalfAngle half = half_angle(swivel - GLM_PI_2f);
    SimdRotation forward = {half.sine, -half.cosine, half.sine, half.cosine};
    SimdFloat ahead = distance + offset.z;
    SimdFloat normalizer = 0.5F / simd_sqrt(distance * ahead); /* of both rotations together */
    return simd_compose(
        (SimdRotation){-offset.y * normalizer, offset.x * normalizer, {0}, ahead * normalizer},
        forward);
}

/* The angle between two sides of a triangle. */
static HalfAngle triangle_angle(SimdFloat first, SimdFloat second, SimdFloat opposite) {
    SimdFloat cosine =
        (simd_square(first) + simd_square(second) - simd_square(opposite)) / (2 * first * second);
    SimdFloat half = simd_clamp(cosine, -1, 1) / 2;
    return (HalfAngle){simd_sqrt(0.5F - half), simd_sqrt(0.5F + half)};
}

void chains_solve(SimdArmChain *chains, const ChainSetup *arms, const SimdVector *wrist,
                  SimdFloat swivel) {
    assert(isfinite(simd_sum(wrist->x + wrist->y + wrist->z + swivel)));
    SimdFloat length = arms->upper_length + arms->lower_length;
    SimdFloat per_length = 1 / length;
    SimdRotation clavicle =
        follow_with_clavicle(arms, simd_scale(simd_subtract(*wrist, arms->shoulder), per_length));
    SimdVector shoulder = simd_add(
        arms->clavicle, simd_rotate(clavicle, simd_subtract(arms->shoulder, arms->clavicle)));
    SimdVector offset =
        clear_of_singularities(simd_scale(simd_subtract(*wrist, shoulder), per_length));
    SimdFloat stretch = simd_magnitude(offset);
    SimdFloat distance =
        simd_soft_limit(stretch, simd_splat(soft_stretch), simd_splat(full_stretch)) * length;

    swivel = simd_clamp(swivel + arms->joint_offsets[OFFSET_ELBOW], lowest_swivel, highest_swivel);
    SimdRotation upper =
        rotated_about_y(straight_arm(offset, stretch, swivel),
                        triangle_angle(arms->upper_length, distance, arms->lower_length));
    HalfAngle elbow = triangle_angle(arms->upper_length, arms->lower_length, distance);
    HalfAngle less_half_a_turn = {-elbow.cosine, elbow.sine};
    *chains = (SimdArmChain){clavicle,
                             upper,
                             rotated_about_y(upper, less_half_a_turn),
                             shoulder,
                             simd_add_scaled(shoulder, simd_x_axis(upper), arms->upper_length),
                             simd_add_scaled(shoulder, offset, distance / stretch)};
}

ChainSetup chain_setup(const Limb *const limbs[SIMD_LANES],
                       const JointOffsets *const joint_offsets[SIMD_LANES]) {
    return (ChainSetup){SIMD_GATHER_VECTORS(limbs, clavicle),
                        SIMD_GATHER_VECTORS(limbs, shoulder),
                        SIMD_GATHER(limbs, upper_length),
                        SIMD_GATHER(limbs, lower_length),
                        {SIMD_GATHER(joint_offsets, angles[OFFSET_ELBOW]),
                         SIMD_GATHER(joint_offsets, angles[OFFSET_SHRUG]),
                         SIMD_GATHER(joint_offsets, angles[OFFSET_HUNCH])}};
}

ChainSetup chain_setup_uniform(const Limb *limb, JointOffsets joint_offsets) {
    return chain_setup(
        (const Limb *[]){limb, limb, limb, limb},
        (const JointOffsets *[]){&joint_offsets, &joint_offsets, &joint_offsets, &joint_offsets});
}

/* ---- Contact points ---- */

/* Arm lengths. */
static const float forearm_radius = 0.058F, upper_arm_radius = 0.078F;

static Skin skin_of_arm(const Limb *limb, const SimdArmPose *poses, int lane, Contact contact) {
    /* Above the forearm, PALMAR is the front and RADIAL the outside. */
    static const Aspect quarter_turned[] = {[ASPECT_PALMAR] = ASPECT_RADIAL,
                                            [ASPECT_BACK] = ASPECT_ULNAR,
                                            [ASPECT_RADIAL] = ASPECT_BACK,
                                            [ASPECT_ULNAR] = ASPECT_PALMAR};
    Vector elbow = lane_vector(&poses->chain.elbow, lane);
    Rotation forearm = lane_rotation(&poses->chain.forearm, lane);
    if (contact.part == PART_FOREARM) {
        Rotation twisted = compose(forearm, rotation_about(X_AXIS, poses->wrist.twist[lane]));
        Vector normal = rotate(twisted, aspect_normal(contact.aspect));
        Vector middle = midpoint(elbow, lane_vector(&poses->chain.wrist, lane));
        return (Skin){add_scaled(middle, normal, forearm_radius * limb->length), normal};
    }
    Vector facing = aspect_normal(quarter_turned[contact.aspect]);
    Vector normal = rotate(lane_rotation(&poses->chain.upper, lane), facing);
    if (contact.part == PART_ELBOW) {
        normal = unit(add(normal, rotate(forearm, facing)));
        return (Skin){add_scaled(elbow, normal, forearm_radius * limb->length), normal};
    }
    Vector middle = midpoint(lane_vector(&poses->chain.shoulder, lane), elbow);
    return (Skin){add_scaled(middle, normal, upper_arm_radius * limb->length), normal};
}

static Skin skin_of(const Limb *limb, const SimdArmPose *poses, int lane, const FingerPose *fingers,
                    Contact contact) {
    if (contact.part >= PART_FOREARM) {
        return skin_of_arm(limb, poses, lane, contact);
    }
    Transform hand = poses_hand(poses, lane);
    Skin skin = fingers_skin(limb, fingers, contact);
    return (Skin){transform_point(hand, skin.point), rotate(hand.rotation, skin.normal)};
}

Skin skin_at(const Limb *limb, const SimdArmPose *poses, int lane, const FingerPose *fingers,
             const Contact contacts[2]) {
    assert(contacts[0].part);
    Skin first = skin_of(limb, poses, lane, fingers, contacts[0]);
    Skin second = contacts[1].part ? skin_of(limb, poses, lane, fingers, contacts[1]) : first;
    return (Skin){midpoint(first.point, second.point), midpoint(first.normal, second.normal)};
}
