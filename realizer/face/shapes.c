#include "realizer/face/shapes.h"

#include "base/math/curves.h"

#include <float.h>

#define SHAPE_NAME(name) #name,

const char *const shape_names[SHAPE_COUNT] = {SHAPES(SHAPE_NAME)};

/* FLT_MIN avoids a division by zero without a branch, so the loop vectorises. */
void blend_resolve(const Blend *blend, float *restrict weights) {
    for (Shape shape = 0; shape < SHAPE_COUNT; shape++) {
        weights[shape] = clamp(blend->weighted[shape] / (blend->total[shape] + FLT_MIN), 0, 1);
    }
}
