/* Noise: four independent values, which can be evaluated at any instant. */
#pragma once

#include "base/math/curves.h"
#include "base/math/random.h"
#include "base/math/simd.h"
#include "realizer/motion/random_streams.h"

/* Each value is from -1 to 1. */
static inline SimdFloat noise_draw(uint64_t seed, RandomStream stream, int64_t slot) {
    uint64_t bits = hash_mix(seed + ((uint64_t)slot << 8) + stream);
    int16_t quarters __attribute__((vector_size(sizeof bits)));
    memcpy(&quarters, &bits, sizeof bits);
    SimdMask widened = __builtin_convertvector(quarters, SimdMask);
    return __builtin_convertvector(widened, SimdFloat) * (1.0F / INT16_MAX);
}

/* Passes smoothly through a new draw every `period`. */
static inline SimdFloat smooth_noise(uint64_t seed, RandomStream stream, BmlTime period,
                                     BmlTime time) {
    SimdFloat from = noise_draw(seed, stream, time / period);
    SimdFloat to = noise_draw(seed, stream, time / period + 1);
    return from + (to - from) * smooth_step(0, 1, (float)(time % period) / (float)period);
}

/* Noise that steps from one draw to the next once in each period, at a time that `to[3]` picks. */
typedef struct {
    SimdFloat from, to;
    BmlTime moment;
} NoiseStep;

/* The step comes at least `room` before the period ends. */
static inline NoiseStep step_noise(uint64_t seed, RandomStream stream, BmlTime period, BmlTime room,
                                   BmlTime time) {
    int64_t slot = time / period;
    SimdFloat to = noise_draw(seed, stream, slot);
    return (NoiseStep){noise_draw(seed, stream, slot - 1), to,
                       slot * period +
                           (BmlTime)((float)(period - room) * clamp((to[3] + 1) / 2, 0, 1))};
}
