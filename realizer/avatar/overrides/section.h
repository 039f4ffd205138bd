/* What the sections of an overrides file share: the walk over one, and the search for a name. */
#pragma once

#include "bml/json/fields/value.h"
#include "realizer/avatar/overrides/overrides.h"

/* Calls `apply` for each member of a section, so that all its mistakes are told at once. */
bool overrides_apply_section(const Overrides *overrides, const char *name,
                             bool (*apply)(Value, void *), void *subject);

/* Looks a name up among those that are offered: exactly, or failing that in any letter case. */
typedef struct {
    const char *wanted;
    Nearest nearest;
    int found; /* the value that was offered with it, or NONE */
} Lookup;

Lookup lookup_of(const char *wanted);

/* A NULL name is passed over. */
void lookup_offer(Lookup *lookup, const char *name, int value);

/* If not, it refuses `value`, and names the nearest that was offered. */
bool lookup_succeeded(const Lookup *lookup, Value value, const char *noun);
