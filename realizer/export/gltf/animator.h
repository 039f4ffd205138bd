/* One glTF animation, with a key for each frame of a take. */
#pragma once

#include "realizer/export/gltf/builder.h"
#include "realizer/export/take.h"

typedef struct {
    Builder *builder;
    cJSON *json;
    double fps;
    size_t frame_count;
    int all_times, end_times; /* accessors, or NONE until a channel needs them */
} Animator;

/* Add its channels, and then end it. */
Animator animator_begin(Builder *builder, const Take *take);

/* Makes it the file's first animation, which is the one that viewers play. */
void animator_end(Animator *animator);

/* Each takes over its values, which come from malloc, and are one for each frame: for morphs,
 * `target_count` weights. Rotations may have either sign. */
void animator_turn(Animator *animator, int node, Rotation *rotations);
void animator_move(Animator *animator, int node, Vector *positions);
void animator_morph(Animator *animator, int node, float *weights, size_t target_count);
