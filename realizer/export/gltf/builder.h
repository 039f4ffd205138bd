/* A GLB in the making: its JSON, and the one buffer that all of its data goes into. */
#pragma once

#include "realizer/avatar/gltf/document.h"

#include <stdio.h>

typedef struct {
    cJSON *root; /* borrowed */
    char *binary;
    size_t length;
    bool is_too_large; /* and so the data has been left out */
} Builder;

/* Returns where the bytes begin in buffer 0, which is a multiple of four. */
size_t builder_add_bytes(Builder *builder, BmlBytes bytes);

/* Returns the index of a new buffer view. */
int builder_add_view(Builder *builder, BmlBytes bytes);

/* Adds `item` to the root's array of that name, and returns its index. */
int builder_append(Builder *builder, const char *list, cJSON *item);

/* Makes the data the first of the root's buffers, writes the file, and frees the data. Adds
 * an error if it is too large. */
void builder_finish(Builder *builder, FILE *out, Report *errors);

/* Takes over `value`, in place of any that the object has. */
void json_set(cJSON *object, const char *key, cJSON *value);

/* The object's array of that name, which is made if need be. */
cJSON *json_list(cJSON *object, const char *key);
