/* The realizer's own blendshapes, and how several sources are mixed into them. */
#pragma once

#include <math.h>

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

extern const char *const shape_names[SHAPE_COUNT];

/* Contributions to a shape are averaged, each weighted by its own size. So two equal ones do not
 * double, a faint one barely dilutes a strong one, and a negative one subtracts. */
typedef struct {
    float weighted[SHAPE_COUNT], total[SHAPE_COUNT];
} Blend;

static inline void blend_add(Blend *blend, Shape shape, float value) {
    blend->weighted[shape] += value * fabsf(value);
    blend->total[shape] += fabsf(value);
}

/* Fills SHAPE_COUNT weights, each 0..1. */
void blend_resolve(const Blend *blend, float *weights);

/* Raises a weight by `fraction` of its distance from 1. */
static inline void shape_raise(float *weights, Shape shape, float fraction) {
    weights[shape] += (1 - weights[shape]) * fraction;
}
