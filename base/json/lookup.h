/* Finding a name among those that a user's file defines. */
#pragma once

#include "base/json/field.h"

/* Looks a name up among those that are offered: exactly, or failing that in any letter case. */
typedef struct {
    const char *wanted;
    Nearest nearest;
    int found; /* the value that was offered with it, or NONE */
} Lookup;

Lookup lookup_of(const char *wanted);

/* A NULL name is passed over. */
void lookup_offer(Lookup *lookup, const char *name, int value);

/* Returns whether the name was found. If not, it reports that at `value`, with the nearest name. */
bool lookup_succeeded(const Lookup *lookup, Value value, const char *noun);
