#include "bml/model/targets.h"

#include "base/vocabulary.h"

#include <stdio.h>

void targets_clear(TargetTable *targets) {
    ARRAY_CLEAR(targets->placed);
}

const PlacedTarget *targets_find(const TargetTable *targets, const char *name) {
    ARRAY_FOREACH(target, targets->placed) {
        if (token_is(token_of(name), target->name)) {
            return target;
        }
    }
    return NULL;
}

const PlacedTarget *targets_place(TargetTable *targets, const char *name, Position position) {
    PlacedTarget *target = (PlacedTarget *)targets_find(targets, name);
    if (!target && targets->placed.count < MAX_TARGETS) {
        ARRAY_PUSH(targets->placed, (PlacedTarget){.number = ++targets->last_number});
        target = &targets->placed.items[targets->placed.count - 1];
        snprintf(target->name, sizeof target->name, "%s", name);
    }
    if (target) {
        target->position = position;
    }
    return target;
}

void targets_add(TargetTable *targets, const TargetTable *others) {
    ARRAY_FOREACH(target, others->placed) {
        targets_place(targets, target->name, target->position);
    }
}

bool targets_remove(TargetTable *targets, const char *name) {
    const PlacedTarget *found = targets_find(targets, name);
    int number = found ? found->number : 0;
    ARRAY_KEEP(target, targets->placed, target->number != number);
    return number != 0;
}
