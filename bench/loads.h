/* Valid messages that cost one character a great deal of work, at any size. */
#pragma once

#include "base/memory.h"

typedef ARRAY(char *) Texts;

typedef struct {
    char *name;
    Texts texts; /* the messages, which all arrive at once */
} Load;

/* Builds one of the loads from `size` behaviours, blocks or letters. For an `index` past the last
 * load, `name` is NULL. */
Load load_create(size_t index, int size);
void load_clear(Load *load);
