/* The named positions that a character can look or point at. */
#pragma once

#include "bml/model/behaviour.h"

typedef struct {
    int number; /* counts from 1, and is not used again */
    char name[MAX_NAME_BYTES + 1];
    Position position;
} PlacedTarget;

/* Zeroed, there are none. */
typedef struct {
    ARRAY(PlacedTarget) placed;
    int last_number;
} TargetTable;

void targets_clear(TargetTable *targets);

/* In any letter case. NULL if there is none. It is valid until the targets change. */
const PlacedTarget *targets_find(const TargetTable *targets, const char *name);

/* Adds the target, or moves it. NULL if there are MAX_TARGETS others. */
const PlacedTarget *targets_place(TargetTable *targets, const char *name, Position position);

/* Places each of the others, as far as there is room. */
void targets_add(TargetTable *targets, const TargetTable *others);

/* Returns whether there was one. */
bool targets_remove(TargetTable *targets, const char *name);
