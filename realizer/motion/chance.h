/* Randomness with no state: a hash of the seed, what it is for, and a slot of time. */
#pragma once

#include <stdint.h>

typedef enum {
    CHANCE_BLINK_MOMENT,
    CHANCE_BLINK_AT_REST,
    CHANCE_PICK,
    CHANCE_WEIGHT,
    CHANCE_SWAY,
    CHANCE_BREATH,
    CHANCE_SACCADE,
    CHANCE_GLANCE,
    CHANCE_DRIFT,
    CHANCE_BUSTLE,
    CHANCE_NOD,
    CHANCE_BEAT,
} ChanceStream;

/* SplitMix64's finaliser (Steele, Lea and Flood, 2014). */
static inline uint64_t chance_scramble(uint64_t bits) {
    bits += UINT64_C(0x9E3779B97F4A7C15);
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94D049BB133111EB);
    return bits ^ (bits >> 31);
}

/* Uniform from 0 up to, but not including, 1. */
static inline double chance(uint64_t seed, ChanceStream stream, int64_t slot) {
    uint64_t bits =
        chance_scramble(chance_scramble(chance_scramble(seed) ^ stream) ^ (uint64_t)slot);
    return (double)(bits >> 11) * 0x1p-53;
}
