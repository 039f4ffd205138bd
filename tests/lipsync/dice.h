/* One seeded run of random numbers, so that fitting always gives the same weights. */
#pragma once

#include "base/math/random.h"

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    uint64_t throws;
} Dice;

static inline float dice_between(Dice *dice, float low, float high) {
    return low + (high - low) * (float)(hash_mix(dice->throws++) >> 40) * 0x1p-24F;
}

static inline size_t dice_below(Dice *dice, size_t count) {
    return hash_mix(dice->throws++) % count;
}

static inline bool dice_says(Dice *dice, float probability) {
    return dice_between(dice, 0, 1) < probability;
}

#define DICE_PICK(dice, array) ((array)[dice_below(dice, sizeof(array) / sizeof((array)[0]))])
