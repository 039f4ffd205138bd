#include "realizer/arm/hand/wrist.h"

#include "base/math/curves.h"

/* A little past most people's, since sign languages ask for the whole range. */
static const float most_twist = DEGREES(115);
static const float most_flexion = DEGREES(82), most_extension = DEGREES(78);
static const float most_radial = DEGREES(38), most_ulnar = DEGREES(52);

static const float full_turn = 2 * GLM_PIf;

static SimdWrist simd_wrist(Wrist wrist) {
    return (SimdWrist){simd_splat(wrist.twist), simd_splat(wrist.flexion),
                       simd_splat(wrist.deviation)};
}

/* A twist about X, and then a bend about an axis at right angles to X. */
SimdRotation wrists_rotation(SimdWrist wrist) {
    HalfAngle twist = half_angle(wrist.twist);
    HalfAngle bend =
        half_angle_of_square(simd_square(wrist.deviation) + simd_square(wrist.flexion));
    SimdFloat y = -wrist.deviation * bend.sine;
    SimdFloat z = -wrist.flexion * bend.sine;
    return (SimdRotation){twist.sine * bend.cosine, twist.cosine * y - twist.sine * z,
                          twist.cosine * z + twist.sine * y, twist.cosine * bend.cosine};
}

Rotation wrist_rotation(Wrist wrist) {
    SimdRotation rotation = wrists_rotation(simd_wrist(wrist));
    return lane_rotation(&rotation, 0);
}

static SimdFloat twist_of(SimdRotation hand, SimdFloat near_twist) {
    SimdFloat twist = 2 * simd_atan2(hand.x, hand.w);
    return twist - full_turn * simd_rounded((twist - near_twist) * (1 / full_turn));
}

SimdWrist wrists_from_rotation(SimdRotation hand, SimdFloat near_twist) {
    SimdFloat bend_sine = simd_sqrt(simd_square(hand.y) + simd_square(hand.z));
    SimdFloat bend_cosine = simd_sqrt(simd_square(hand.x) + simd_square(hand.w));
    SimdFloat gain = -2 / simd_maximum(bend_sine * bend_cosine, simd_splat(TINY * TINY)) *
                     simd_atan2_positive(bend_sine, bend_cosine);
    return (SimdWrist){twist_of(hand, near_twist), (hand.w * hand.z - hand.x * hand.y) * gain,
                       (hand.w * hand.y + hand.x * hand.z) * gain};
}

static SimdFloat share_of_range(SimdFloat angle, float most_positive, float most_negative) {
    return simd_maximum(angle * (1 / most_positive), angle * (-1 / most_negative));
}

/* The bend's range is an ellipse. */
SimdFloat wrists_bend_share(SimdWrist wrist) {
    return simd_sqrt(simd_square(share_of_range(wrist.flexion, most_flexion, most_extension)) +
                     simd_square(share_of_range(wrist.deviation, most_radial, most_ulnar)));
}

SimdFloat wrists_twist_share(SimdWrist wrist) {
    return simd_abs(wrist.twist) * (1 / most_twist);
}

SimdWrist wrists_limited(SimdWrist wrist) {
    SimdFloat excess = simd_maximum(wrists_bend_share(wrist), simd_splat(1));
    return (SimdWrist){simd_clamp(wrist.twist, -most_twist, most_twist), wrist.flexion / excess,
                       wrist.deviation / excess};
}

Wrist wrist_nearest(Rotation hand) {
    float twist = clamp(twist_of(simd_rotation(hand), simd_splat(0))[0], -most_twist, most_twist);
    Vector pointing = rotate(compose(rotation_about(X_AXIS, -twist), hand), X_AXIS);
    Vector bend = rotation_to_vector(rotation_between(X_AXIS, pointing));
    SimdWrist limited = wrists_limited(simd_wrist((Wrist){twist, -bend.z, -bend.y}));
    return wrist_in(&limited, 0);
}
