/* Finding a name among those that a user's file defines. */
#pragma once

#include "base/json/field.h"

/* A search for `wanted` among the names given to lookup_offer. An exact match outranks one in
 * another letter case. */
typedef struct {
    const char *wanted;
    Nearest nearest;
    int found; /* the value that was offered with it, or NONE */
} Lookup;

Lookup lookup_of(const char *wanted);

/* A NULL name is skipped. */
void lookup_offer(Lookup *lookup, const char *name, int value);

/* Returns whether the name was found. If not, it reports that at `value`, with the nearest name. */
bool lookup_succeeded(const Lookup *lookup, Value value, const char *noun);
