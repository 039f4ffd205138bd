/* From band levels to numbers that depend neither on the recording's level nor much on its
 * microphone: each is a difference between two levels. */
#pragma once

#include "realizer/speech/ear/bands.h"

enum { PAST_HOPS = 4 };

/* Each runs from about -1 to 1. */
typedef struct {
    Wide now[BAND_WIDES];        /* against the recent peak */
    Wide before[BAND_WIDES];     /* the same, PAST_HOPS ago */
    Wide usual[BAND_WIDES];      /* the same, averaged over this voice's loud sounds */
    Wide over_noise[BAND_WIDES]; /* against the steady background */
} Cues;

enum { CUE_COUNT = sizeof(Cues) / sizeof(float) };

/* What has been heard so far, in bels. It starts zeroed. */
typedef struct {
    int64_t hops;
    float peak;
    float loudness; /* of the last hop, against the peak: 0 or less */
    float usual_weight;
    Wide usual[BAND_WIDES];
    Wide recent[BAND_WIDES];
    Wide noise[BAND_WIDES];
    Wide past[PAST_HOPS][BAND_WIDES];
} Hearing;

void hearing_take(Hearing *hearing, const Wide levels[BAND_WIDES], Cues *cues);

static inline float loudest_of(const Wide levels[BAND_WIDES]) {
    Wide most = levels[0];
    for (int i = 1; i < BAND_WIDES; i++) {
        most = wide_maximum(most, levels[i]);
    }
    return wide_most(most);
}
