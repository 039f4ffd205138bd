/* What one rule does at one instant. */
#pragma once

#include "realizer/flat/definition/definition.h"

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

/* Of the rule's own look. */
Effect effect_of_look(const Rule *rule, Playing playing);

/* Of its loop or its holds; nothing if it has neither. */
Effect effect_of_beats(const Rule *rule, Playing playing);
