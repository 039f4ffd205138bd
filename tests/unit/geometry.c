/* The degenerate cases of the arm's geometry, by name. */
#include "realizer/arm/hand/wrist.h"
#include "realizer/arm/ik/chain.h"
#include "realizer/rig/rig.h"
#include "tests/unit/support/suite.h"

START_TEST(a_swing_is_right_for_tiny_angles_and_for_opposites) {
    const Vector directions[] = {unit(VECTOR(1, 0.001F, 0)), X_AXIS, VECTOR(-1, 0, 0),
                                 unit(VECTOR(-1, 0, 0.01F))};
    for (size_t i = 0; i < COUNT_OF(directions); i++) {
        SimdRotation four = simd_rotation_between(simd_vector(X_AXIS), simd_vector(directions[i]));
        EXPECT_BETWEEN(metres_between(rotate(lane_rotation(&four, 0), X_AXIS), directions[i]), 0,
                       1e-4);
        EXPECT_BETWEEN(
            metres_between(rotate(rotation_between(X_AXIS, directions[i]), X_AXIS), directions[i]),
            0, 1e-4);
    }
}
END_TEST

START_TEST(a_rotation_and_its_negation_are_the_same_wrist) {
    Wrist wrist = {DEGREES(100), DEGREES(-60), DEGREES(20)};
    Rotation rotation = wrist_rotation(wrist);
    Rotation negated = {{-rotation.x, -rotation.y, -rotation.z, -rotation.w}};
    Wrist found = wrist_nearest(negated);
    EXPECT_NEAR(found.twist, wrist.twist, 1e-4);
    EXPECT_NEAR(found.flexion, wrist.flexion, 1e-4);
    EXPECT_NEAR(found.deviation, wrist.deviation, 1e-4);
}
END_TEST

START_TEST(the_polynomials_agree_with_libm) {
    for (int degrees = -200; degrees <= 200; degrees++) {
        double angle = degrees * M_PI / 180;
        HalfAngle half = half_angle(simd_splat((float)angle));
        EXPECT_NEAR(half.sine[0], sin(angle / 2), 1e-6);
        EXPECT_NEAR(half.cosine[0], cos(angle / 2), 1e-6);
        EXPECT_NEAR(sines_of_turns(simd_splat((float)degrees / 64)).sine[0],
                    sin(degrees * M_PI / 32), 2e-6);
        float found = simd_atan2(simd_splat((float)sin(angle)), simd_splat((float)cos(angle)))[0];
        EXPECT_NEAR(remainder(found - angle, 2 * M_PI), 0, 1e-6);
    }
    EXPECT_NEAR(simd_atan2(simd_splat(0), simd_splat(0))[0], 0, 0);
}
END_TEST

static SimdArmChain solve_arm(const Limb *limb, Vector wrist) {
    ChainSetup arms = chain_setup_uniform(limb, (JointOffsets){0});
    SimdVector wrists = simd_vector(wrist);
    SimdArmChain chains;
    chains_solve(&chains, &arms, &wrists, simd_splat(0));
    return chains;
}

/* Moves the target a millimetre at a time along a line through `centre`, and beyond all reach. */
static void expect_smooth_sweep(Vector centre, Vector direction) {
    const Limb *limb = &player_rig()->limbs[0];
    SimdArmChain before = solve_arm(limb, subtract(centre, direction));
    for (int millimetres = -999; millimetres <= 1000; millimetres++) {
        SimdArmChain after =
            solve_arm(limb, add_scaled(centre, direction, (float)millimetres / 1000));
        EXPECT_BETWEEN(
            angle_between(lane_rotation(&before.upper, 0), lane_rotation(&after.upper, 0)), 0,
            DEGREES(2));
        EXPECT_BETWEEN(
            angle_between(lane_rotation(&before.forearm, 0), lane_rotation(&after.forearm, 0)), 0,
            DEGREES(2));
        EXPECT_NEAR(metres_between(lane_vector(&after.elbow, 0), lane_vector(&after.wrist, 0)),
                    limb->lower_length, 1e-4);
        before = after;
    }
}

START_TEST(the_arm_does_not_flip_when_its_target_passes_through_the_shoulder_or_behind_it) {
    Vector shoulder = player_rig()->limbs[0].shoulder;
    const Vector axes[] = {X_AXIS, Y_AXIS, Z_AXIS};
    for (size_t i = 0; i < COUNT_OF(axes); i++) {
        expect_smooth_sweep(shoulder, axes[i]);
        expect_smooth_sweep(add_scaled(shoulder, Z_AXIS, -0.3F), axes[i]);
    }
}
END_TEST

SUITE("geometry", a_swing_is_right_for_tiny_angles_and_for_opposites,
      a_rotation_and_its_negation_are_the_same_wrist, the_polynomials_agree_with_libm,
      the_arm_does_not_flip_when_its_target_passes_through_the_shoulder_or_behind_it)
