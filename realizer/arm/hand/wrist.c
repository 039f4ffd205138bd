#include "realizer/arm/hand/wrist.h"

#include "realizer/motion/curves.h"

/* A little past most people's, since sign languages ask for the whole range. */
static const float most_twist = DEGREES(115);
static const float most_flexion = DEGREES(82), most_extension = DEGREES(78);
static const float most_radial = DEGREES(38), most_ulnar = DEGREES(52);

static Rotation wrist_bend(Wrist wrist) {
    return rotation_from_vector(VECTOR(0, -wrist.deviation, -wrist.flexion));
}

Rotation wrist_rotation(Wrist wrist) {
    return compose(about(X_AXIS, wrist.twist), wrist_bend(wrist));
}

static float twist_of(Rotation hand, float near_twist) {
    return near_twist + remainderf(2 * atan2f(hand.x, hand.w) - near_twist, 2 * GLM_PIf);
}

static Wrist pointed_like(Rotation hand, float twist) {
    Vector pointing = rotate(compose(about(X_AXIS, -twist), hand), X_AXIS);
    Vector bend = rotation_to_vector(swing(X_AXIS, pointing));
    return (Wrist){twist, -bend.z, -bend.y};
}

Wrist wrist_from_rotation(Rotation hand, float near_twist) {
    return pointed_like(hand, twist_of(hand, near_twist));
}

/* The bend's range is an ellipse. */
float wrist_bend_share(Wrist wrist) {
    return hypotf(wrist.flexion / (wrist.flexion > 0 ? most_flexion : most_extension),
                  wrist.deviation / (wrist.deviation > 0 ? most_radial : most_ulnar));
}

Wrist wrist_limited(Wrist wrist) {
    float excess = fmaxf(wrist_bend_share(wrist), 1);
    return (Wrist){clamp(wrist.twist, -most_twist, most_twist), wrist.flexion / excess,
                   wrist.deviation / excess};
}

Wrist wrist_nearest(Rotation hand) {
    return wrist_limited(pointed_like(hand, clamp(twist_of(hand, 0), -most_twist, most_twist)));
}

float wrist_twist_share(Wrist wrist) {
    return fabsf(wrist.twist) / most_twist;
}
