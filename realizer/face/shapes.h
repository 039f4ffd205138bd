/* The realizer's own blendshapes. */
#pragma once

// clang-format off
/* ARKit's 52 in Live Link Face's order, then those that lexemes need and ARKit lacks. */
#define SHAPES(X) \
    X(eyeBlinkLeft) X(eyeLookDownLeft) X(eyeLookInLeft) X(eyeLookOutLeft) X(eyeLookUpLeft) \
    X(eyeSquintLeft) X(eyeWideLeft) \
    X(eyeBlinkRight) X(eyeLookDownRight) X(eyeLookInRight) X(eyeLookOutRight) X(eyeLookUpRight) \
    X(eyeSquintRight) X(eyeWideRight) \
    X(jawForward) X(jawLeft) X(jawRight) X(jawOpen) \
    X(mouthClose) X(mouthFunnel) X(mouthPucker) X(mouthLeft) X(mouthRight) \
    X(mouthSmileLeft) X(mouthSmileRight) X(mouthFrownLeft) X(mouthFrownRight) \
    X(mouthDimpleLeft) X(mouthDimpleRight) X(mouthStretchLeft) X(mouthStretchRight) \
    X(mouthRollLower) X(mouthRollUpper) X(mouthShrugLower) X(mouthShrugUpper) \
    X(mouthPressLeft) X(mouthPressRight) X(mouthLowerDownLeft) X(mouthLowerDownRight) \
    X(mouthUpperUpLeft) X(mouthUpperUpRight) \
    X(browDownLeft) X(browDownRight) X(browInnerUp) X(browOuterUpLeft) X(browOuterUpRight) \
    X(cheekPuff) X(cheekSquintLeft) X(cheekSquintRight) X(noseSneerLeft) X(noseSneerRight) \
    X(tongueOut) \
    \
    X(cheekPuffLeft) X(cheekPuffRight) X(cheekSuckLeft) X(cheekSuckRight) \
    X(nostrilDilate) X(nostrilCompress) X(mouthTighten) X(neckTighten) \
    X(tongueUp) X(tongueWide) X(tongueLeft) X(tongueRight) X(tongueBulgeLeft) X(tongueBulgeRight)

#define SHAPE_ENUMERATOR(name) SHAPE_##name,
typedef enum { SHAPES(SHAPE_ENUMERATOR) SHAPE_COUNT } Shape;
// clang-format on

/* Raises a weight by `fraction` of its distance from 1. */
static inline void shape_raise(float *weights, Shape shape, float fraction) {
    weights[shape] += (1 - weights[shape]) * fraction;
}
