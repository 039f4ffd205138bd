/* One glTF animation, with a key for each frame of a clip. */
#pragma once

#include "cli/export/clip.h"
#include "cli/export/gltf/builder.h"

typedef struct {
    Builder *builder;
    cJSON *json;
    double fps;
    size_t frame_count;
    int all_times, end_times; /* accessors, or NONE until a channel needs them */
} Animation;

/* Add its channels, and then end it. */
Animation animation_begin(Builder *builder, const Clip *clip);

/* Makes it the file's first animation, which is the one that viewers play. */
void animation_end(Animation *animation);

/* Each takes over its values, which come from malloc, and are one for each frame: for morphs,
 * `target_count` weights. Rotations may have either sign. */
void animation_turn(Animation *animation, int node, Rotation *rotations);
void animation_move(Animation *animation, int node, Vector *positions);
void animation_morph(Animation *animation, int node, float *weights, size_t target_count);
