#include "realizer/arm/hand/wrist.h"

#include "realizer/motion/curves.h"

/* A little past most people's, since sign languages ask for the whole range. */
static const float most_twist = DEGREES(115);
static const float most_flexion = DEGREES(82), most_extension = DEGREES(78);
static const float most_radial = DEGREES(38), most_ulnar = DEGREES(52);

static const float full_turn = 2 * GLM_PIf;

/* A twist about X, and then a bend about an axis that is across it. */
WideRotation wrists_rotation(WideWrist wrist) {
    HalfAngle twist = half_angle(wrist.twist);
    HalfAngle bend =
        half_angle_of_square(wide_square(wrist.deviation) + wide_square(wrist.flexion));
    Wide y = -wrist.deviation * bend.sine;
    Wide z = -wrist.flexion * bend.sine;
    return (WideRotation){twist.sine * bend.cosine, twist.cosine * y - twist.sine * z,
                          twist.cosine * z + twist.sine * y, twist.cosine * bend.cosine};
}

Rotation wrist_rotation(Wrist wrist) {
    WideRotation rotation = wrists_rotation(wide_wrist(wrist));
    return rotation_in(&rotation, 0);
}

static Wide twist_of(WideRotation hand, Wide near_twist) {
    Wide twist = 2 * wide_atan2(hand.x, hand.w);
    return twist - full_turn * wide_rounded((twist - near_twist) * (1 / full_turn));
}

WideWrist wrists_from_rotation(WideRotation hand, Wide near_twist) {
    Wide bend_sine = wide_root(wide_square(hand.y) + wide_square(hand.z));
    Wide bend_cosine = wide_root(wide_square(hand.x) + wide_square(hand.w));
    Wide gain = -2 / wide_maximum(bend_sine * bend_cosine, wide(TINY * TINY)) *
                wide_slope_angle(bend_sine, bend_cosine);
    return (WideWrist){twist_of(hand, near_twist), (hand.w * hand.z - hand.x * hand.y) * gain,
                       (hand.w * hand.y + hand.x * hand.z) * gain};
}

static Wide share_of_range(Wide angle, float most_positive, float most_negative) {
    return wide_maximum(angle * (1 / most_positive), angle * (-1 / most_negative));
}

/* The bend's range is an ellipse. */
Wide wrists_bend_share(WideWrist wrist) {
    return wide_root(wide_square(share_of_range(wrist.flexion, most_flexion, most_extension)) +
                     wide_square(share_of_range(wrist.deviation, most_radial, most_ulnar)));
}

Wide wrists_twist_share(WideWrist wrist) {
    return wide_absolute(wrist.twist) * (1 / most_twist);
}

WideWrist wrists_limited(WideWrist wrist) {
    Wide excess = wide_maximum(wrists_bend_share(wrist), wide(1));
    return (WideWrist){wide_clamp(wrist.twist, -most_twist, most_twist), wrist.flexion / excess,
                       wrist.deviation / excess};
}

Wrist wrist_nearest(Rotation hand) {
    float twist = clamp(twist_of(wide_rotation(hand), wide(0))[0], -most_twist, most_twist);
    Vector pointing = rotate(compose(about(X_AXIS, -twist), hand), X_AXIS);
    Vector bend = rotation_to_vector(swing(X_AXIS, pointing));
    WideWrist limited = wrists_limited(wide_wrist((Wrist){twist, -bend.z, -bend.y}));
    return wrist_in(&limited, 0);
}
