/* The network's input features, one set for each hop of 10 ms. A filter bank measures the level of
 * each frequency band. The bands end below 8 kHz, so every sample rate from 16 kHz up gives the
 * same levels. */
#pragma once

#include "base/math/simd.h"

#include <stddef.h>

enum { HOPS_PER_SECOND = 100, BAND_COUNT = 32, BAND_VECTORS = BAND_COUNT / SIMD_LANES };
enum { KERNEL_CAPACITY = 1024, RESONATORS_IN_BAND = 2 };

/* One for each of SIMD_LANES bands. */
typedef struct {
    SimdFloat gains[2]; /* on the newer of the last two outputs, and on the older */
    SimdFloat outputs[2];
} Resonator;

typedef struct {
    int sample_rate;
    int tap_count, phase_count;
    int16_t kernel[KERNEL_CAPACITY]; /* the polyphase resampler's taps, phase by phase */
    int64_t hops;                    /* how many have been measured */
    float last_sample;
    Resonator resonators[BAND_VECTORS][RESONATORS_IN_BAND];
    float scales[BAND_COUNT];
    float last_powers[BAND_COUNT];
} FilterBank;

void filter_bank_init(FilterBank *bank, int sample_rate);

/* The samples of some mono audio from number `first` until `end`, after which it is silent. */
typedef struct {
    const int16_t *samples;
    size_t first, end;
} SampleWindow;

/* How many samples the first `hops` hops read. */
size_t filter_bank_samples_in(const FilterBank *bank, int64_t hops);

/* Measures the next hop's levels, in bels above a sample of 1. The window has the samples from a
 * few milliseconds before the hop on. */
void filter_bank_measure(FilterBank *bank, SampleWindow window, SimdFloat levels[BAND_VECTORS]);

#define SILENT_LEVEL (-3.0F) /* in bels; the level of digital silence */

enum { PAST_HOPS = 2 };

/* Each is a difference of two levels, scaled to about -1..1. So none depends on the recording's
 * gain, or much on its microphone. */
typedef struct {
    SimdFloat now[BAND_VECTORS];        /* against the recent peak */
    SimdFloat before[BAND_VECTORS];     /* the same, PAST_HOPS ago */
    SimdFloat mean[BAND_VECTORS];       /* the same, averaged over this voice's loud sounds */
    SimdFloat over_noise[BAND_VECTORS]; /* against the steady background */
} AudioFeatures;

enum { FEATURE_COUNT = sizeof(AudioFeatures) / sizeof(float) };

/* Running statistics of the levels, in bels. They start zeroed. */
typedef struct {
    int64_t hops;
    float peak;
    float loudness; /* of the last hop, against the peak: 0 or less */
    float mean_weight;
    SimdFloat mean[BAND_VECTORS];
    SimdFloat recent[BAND_VECTORS];
    SimdFloat noise[BAND_VECTORS];
    SimdFloat past[PAST_HOPS][BAND_VECTORS];
} LevelStats;

/* Adds a hop's levels to `stats`, and fills in that hop's features. */
void features_extract(LevelStats *stats, const SimdFloat levels[BAND_VECTORS],
                      AudioFeatures *features);

static inline float loudest_of(const SimdFloat levels[BAND_VECTORS]) {
    SimdFloat most = levels[0];
    for (int i = 1; i < BAND_VECTORS; i++) {
        most = simd_maximum(most, levels[i]);
    }
    return simd_max_lane(most);
}
