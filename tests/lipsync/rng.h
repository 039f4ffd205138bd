/* One seeded sequence of random numbers, so that fitting always gives the same weights. */
#pragma once

#include "base/math/random.h"

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    uint64_t count;
} Rng;

static inline float rng_between(Rng *rng, float low, float high) {
    return low + (high - low) * (float)(hash_mix(rng->count++) >> 40) * 0x1p-24F;
}

static inline size_t rng_below(Rng *rng, size_t count) {
    return hash_mix(rng->count++) % count;
}

static inline bool rng_chance(Rng *rng, float probability) {
    return rng_between(rng, 0, 1) < probability;
}

#define RNG_PICK(rng, array) ((array)[rng_below(rng, sizeof(array) / sizeof((array)[0]))])
