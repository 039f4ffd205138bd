/* Random movement that can be evaluated at any instant. Each gives four independent values. */
#pragma once

#include "base/math/curves.h"
#include "base/math/random.h"
#include "base/math/simd.h"

/* Each from -1 to 1. */
static inline SimdFloat rhythm_draw(uint64_t seed, RandomStream stream, int64_t slot) {
    uint64_t bits = hash_mix(seed + ((uint64_t)slot << 8) + stream);
    SimdFloat draws = {(int16_t)bits, (int16_t)(bits >> 16), (int16_t)(bits >> 32),
                       (int16_t)(bits >> 48)};
    return draws * (1.0F / INT16_MAX);
}

/* Passes smoothly through a new draw every `period`. */
static inline SimdFloat rhythm_wander(uint64_t seed, RandomStream stream, BmlTime period,
                                      BmlTime time) {
    SimdFloat from = rhythm_draw(seed, stream, time / period);
    SimdFloat to = rhythm_draw(seed, stream, time / period + 1);
    return from + (to - from) * smooth_step(0, 1, (float)(time % period) / (float)period);
}

/* One draw gives way to the next, once in each period. The last value of `to` has chosen when. */
typedef struct {
    SimdFloat from, to;
    BmlTime moment;
} Change;

/* The moment leaves at least `room` before the period ends. */
static inline Change rhythm_change(uint64_t seed, RandomStream stream, BmlTime period, BmlTime room,
                                   BmlTime time) {
    int64_t slot = time / period;
    SimdFloat to = rhythm_draw(seed, stream, slot);
    return (Change){rhythm_draw(seed, stream, slot - 1), to,
                    slot * period +
                        (BmlTime)((float)(period - room) * clamp((to[3] + 1) / 2, 0, 1))};
}
