#include "realizer/face/shapes.h"

#include "realizer/motion/curves.h"

#define SHAPE_NAME(name) #name,

const char *const shape_names[SHAPE_COUNT] = {SHAPES(SHAPE_NAME)};

void blend_resolve(const Blend *blend, float *weights) {
    for (Shape shape = 0; shape < SHAPE_COUNT; shape++) {
        float total = blend->total[shape];
        weights[shape] = total > 0 ? clamp(blend->weighted[shape] / total, 0, 1) : 0;
    }
}
