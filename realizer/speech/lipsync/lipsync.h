/* The posture of the mouth, estimated from the sound of speech in any language. */
#pragma once

#include "realizer/speech/lipsync/rnn.h"
#include "realizer/speech/visemes.h"

#define LIPSYNC_STEP MILLISECONDS(10)

typedef struct {
    float mouth[ARTICULATOR_COUNT]; /* as utterance_sample gives it, but never MOUTH_BUSY */
    bool is_stressed;               /* a prominent syllable begins */
} Heard;

/* Plain data, which may be copied. */
typedef struct {
    Bands bands;
    Hearing hearing;
    Activity activity;
    float postures[SHARE_COUNT][2 * SIMD_LANES]; /* the articulators of each viseme */
    float shares[2][SHARE_COUNT];                /* after each of two rounds of smoothing */
    int64_t steps;
    int64_t last_sound_hop, last_stress_step;
    bool is_in_vowel;
} LipSync;

/* For any rate from 8,000 to 96,000 samples a second. */
void lipsync_init(LipSync *lipsync, int sample_rate);

/* How many samples, counted from the audio's beginning, the next step reads: never past that
 * step's time + 70 ms. */
size_t lipsync_samples_needed(const LipSync *lipsync);

/* The posture at step k = 0, 1, 2..., whose time is k * LIPSYNC_STEP. `samples` is the whole mono
 * audio from its beginning; whatever lies past `count` is silence. */
Heard lipsync_step(LipSync *lipsync, const int16_t *samples, size_t count);
