/* From band levels to numbers that depend neither on the recording's level nor much on its
 * microphone: each is a difference between two levels. */
#pragma once

#include "realizer/speech/lipsync/bands.h"

enum { PAST_HOPS = 4 };

/* Each runs from about -1 to 1. */
typedef struct {
    SimdFloat now[BAND_VECTORS];        /* against the recent peak */
    SimdFloat before[BAND_VECTORS];     /* the same, PAST_HOPS ago */
    SimdFloat usual[BAND_VECTORS];      /* the same, averaged over this voice's loud sounds */
    SimdFloat over_noise[BAND_VECTORS]; /* against the steady background */
} Cues;

enum { CUE_COUNT = sizeof(Cues) / sizeof(float) };

/* What has been heard so far, in bels. It starts zeroed. */
typedef struct {
    int64_t hops;
    float peak;
    float loudness; /* of the last hop, against the peak: 0 or less */
    float usual_weight;
    SimdFloat usual[BAND_VECTORS];
    SimdFloat recent[BAND_VECTORS];
    SimdFloat noise[BAND_VECTORS];
    SimdFloat past[PAST_HOPS][BAND_VECTORS];
} Hearing;

void hearing_take(Hearing *hearing, const SimdFloat levels[BAND_VECTORS], Cues *cues);

static inline float loudest_of(const SimdFloat levels[BAND_VECTORS]) {
    SimdFloat most = levels[0];
    for (int i = 1; i < BAND_VECTORS; i++) {
        most = simd_maximum(most, levels[i]);
    }
    return simd_max_lane(most);
}
