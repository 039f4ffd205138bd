#include "bml/plan/world.h"

#include "bml/json/fields/spelling.h"

#include <stdio.h>

void world_clear(World *world) {
    ARRAY_CLEAR(world->placed);
}

const PlacedTarget *world_find(const World *world, const char *name) {
    ARRAY_FOREACH(target, world->placed) {
        if (token_is(token_of(name), target->name)) {
            return target;
        }
    }
    return NULL;
}

const PlacedTarget *world_place(World *world, const char *name, Position position) {
    PlacedTarget *target = (PlacedTarget *)world_find(world, name);
    if (!target && world->placed.count < MAX_TARGETS) {
        ARRAY_PUSH(world->placed, (PlacedTarget){.number = ++world->last_number});
        target = &world->placed.items[world->placed.count - 1];
        snprintf(target->name, sizeof target->name, "%s", name);
    }
    if (target) {
        target->position = position;
    }
    return target;
}

void world_add(World *world, const World *others) {
    ARRAY_FOREACH(target, others->placed) {
        world_place(world, target->name, target->position);
    }
}

bool world_remove(World *world, const char *name) {
    const PlacedTarget *found = world_find(world, name);
    int number = found ? found->number : 0;
    ARRAY_KEEP(target, world->placed, target->number != number);
    return number != 0;
}
