/* Writes a GLB with one new animation, which has a key for each of a job's frames. All data goes
 * into one buffer. */
#pragma once

#include "realizer/export/formats.h"
#include "realizer/gltf/document.h"

typedef struct {
    const ExportJob *job;
    cJSON *root; /* borrowed */
    cJSON *animation;
    int all_times, end_times; /* accessors of key times, or NONE until a channel needs them */
    char *binary;
    size_t length;
    bool is_too_large; /* and so the data has been left out */
} Builder;

Builder builder_begin(const ExportJob *job, cJSON *root);

/* Writes the file to the job, or an error if it is too large, and frees the data. */
void builder_finish(Builder *builder);

/* Returns where the bytes begin in buffer 0, which is a multiple of four. */
size_t builder_add_bytes(Builder *builder, BmlBytes bytes);

/* Returns the index of a new buffer view. */
int builder_add_view(Builder *builder, BmlBytes bytes);

/* Adds `item` to the root's array of that name, and returns its index. */
int builder_append(Builder *builder, const char *list, cJSON *item);

/* These add a channel. They take over the values, which come from malloc and are one for each
 * frame, or `target_count` for weights. Rotations may have either sign. */
void builder_animate_rotation(Builder *builder, int node, Rotation *rotations);
void builder_animate_position(Builder *builder, int node, Vector *positions);
void builder_animate_weights(Builder *builder, int node, float *weights, size_t target_count);

/* Takes over `value`, in place of any that the object has. */
void json_set(cJSON *object, const char *key, cJSON *value);

/* The object's array of that name, which is made if need be. */
cJSON *json_list(cJSON *object, const char *key);
