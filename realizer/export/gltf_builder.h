/* Writes a GLB with one new animation, which has a key for each of a take's frames. All data goes
 * into one buffer. */
#pragma once

#include "realizer/export/take.h"

typedef struct {
    BmlTake *take;
    cJSON *root; /* borrowed */
    cJSON *animation;
    int all_times, end_times; /* accessors of key times, or NONE until a channel needs them */
    Rotation *rotations; /* one for each frame; the caller fills these before it adds a channel */
    Vector *positions;   /* likewise */
    char *binary;
    size_t length;
    bool is_too_large; /* and so the data has been left out */
} Builder;

Builder builder_begin(BmlTake *take, cJSON *root);

/* Writes the file, or adds an error to the take if it is too large, and frees the data. */
void builder_finish(Builder *builder, FILE *out);

/* Returns where the bytes begin in buffer 0, which is a multiple of four. */
size_t builder_add_bytes(Builder *builder, BmlBytes bytes);

/* Returns the index of a new buffer view. */
int builder_add_view(Builder *builder, BmlBytes bytes);

/* Adds `item` to the root's array of that name, and returns its index. */
int builder_append(Builder *builder, const char *list, cJSON *item);

/* These add a channel. Rotations may have either sign. There are `count` weights for each frame. */
void builder_animate_rotation(Builder *builder, int node);
void builder_animate_position(Builder *builder, int node);
void builder_animate_weights(Builder *builder, int node, const float *weights, size_t count);

/* Takes over `value`, in place of any that the object has. */
void json_set(cJSON *object, const char *key, cJSON *value);

/* The object's array of that name, which is made if need be. */
cJSON *json_list(cJSON *object, const char *key);
