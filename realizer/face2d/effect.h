/* What one rule does at one instant. */
#pragma once

#include "realizer/face2d/definition/definition.h"

/* Offsets and factors, and a frame. */
typedef struct {
    unsigned given; /* bit n stands for Property n; the others' values change nothing */
    float values[PROPERTY_COUNT];
} Effect;

/* A rule's situation. */
typedef struct {
    const float *inputs; /* INPUT_COUNT of them */
    uint64_t seed;       /* its own, and new each time that it begins */
    BmlTime elapsed;     /* since then */
} Playing;

/* The rule's own look, with its loop or its holds on top. */
Effect effect_of(const Rule *rule, Playing playing);

/* The effect's value for a property, on top of `under`. */
float effect_over(const Effect *effect, Property property, float under);
