/* From samples at any rate to the loudness of each frequency band, a hop of 10 ms at a time. Only
 * what a telephone carries is used, so that every sample rate gives the same. */
#pragma once

#include "base/math/simd.h"

#include <stddef.h>

enum { HOPS_PER_SECOND = 100, BAND_COUNT = 16, BAND_VECTORS = BAND_COUNT / SIMD_LANES };
enum { KERNEL_ROOM = 1024, RESONATORS_IN_BAND = 2 };

typedef struct {
    float gains[2][BAND_COUNT]; /* on the newer of the last two outputs, and on the older */
    float outputs[2][BAND_COUNT];
} Resonators;

typedef struct {
    int sample_rate;
    int tap_count, phase_count;
    int16_t kernel[KERNEL_ROOM]; /* the resampler's taps, a phase after another */
    int64_t hops;                /* how many have been measured */
    float last_sample;
    Resonators resonators[RESONATORS_IN_BAND];
    float scales[BAND_COUNT];
    float last_powers[BAND_COUNT];
} Bands;

void bands_init(Bands *bands, int sample_rate);

/* How many samples the first `hops` hops read. */
size_t bands_samples_in(const Bands *bands, int64_t hops);

/* The next hop's levels, in bels over one step of a sample. Digital silence gives SILENT_LEVEL.
 * `samples` is the audio from its beginning, and is silent past `count`. */
void bands_measure(Bands *bands, const int16_t *samples, size_t count,
                   SimdFloat levels[BAND_VECTORS]);

#define SILENT_LEVEL (-3.0F)
