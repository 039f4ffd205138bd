/* Random numbers with no state: each is a hash of a seed, a stream and an index. */
#pragma once

#include <stdint.h>

/* SplitMix64's finaliser (Steele, Lea and Flood, 2014). */
static inline uint64_t hash_mix(uint64_t bits) {
    bits += UINT64_C(0x9E3779B97F4A7C15);
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94D049BB133111EB);
    return bits ^ (bits >> 31);
}

/* Uniform from 0 up to, but not including, 1. Different streams are independent. */
static inline double random_unit(uint64_t seed, uint64_t stream, int64_t index) {
    uint64_t bits = hash_mix(hash_mix(hash_mix(seed) ^ stream) ^ (uint64_t)index);
    return (double)(bits >> 11) * 0x1p-53;
}
