/* The things round a character that a client has named. */
#pragma once

#include "bml/language/behaviour.h"

typedef struct {
    int number; /* counts from 1, and is not used again */
    char name[MAX_NAME_BYTES + 1];
    Position position;
} PlacedTarget;

/* Zeroed, there are none. */
typedef struct {
    ARRAY(PlacedTarget) placed;
    int last_number;
} World;

void world_clear(World *world);

/* In any letter case. NULL if there is none. It is valid until the targets change. */
const PlacedTarget *world_find(const World *world, const char *name);

/* Adds it or moves it. NULL if there are MAX_TARGETS others. */
const PlacedTarget *world_place(World *world, const char *name, Position position);

/* Places each of the others, as far as there is room. */
void world_add(World *world, const World *others);

/* Returns whether there was one. */
bool world_remove(World *world, const char *name);
