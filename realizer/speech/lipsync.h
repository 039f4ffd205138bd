/* Estimates the mouth's pose from the audio of speech in any language. */
#pragma once

#include "realizer/speech/rnn.h"

#define LIPSYNC_STEP MILLISECONDS(10)

typedef struct {
    float mouth[ARTICULATOR_COUNT]; /* as from curves_sample, but MOUTH_ACTIVE is 0 */
    bool is_stressed;               /* a prominent syllable begins */
} LipSyncFrame;

typedef struct {
    float amount; /* 0..1 */
    bool is_completing;
} LipContact;

typedef struct {
    int64_t speech_hops;
    int64_t noise_hops; /* for which the loudest recent sound has not been speech */
    bool has_burst;     /* something far louder than the voice has been heard */
} NoiseWatch;

/* Plain data, which may be copied. */
typedef struct {
    FilterBank bank;
    LevelStats stats;
    RnnState state;
    LipContact sealed, tucked;
    int64_t steps;
    NoiseWatch noise;
    int64_t last_sound_hop, last_stress_step;
    bool is_in_vowel;
} LipSync;

/* For any rate from 8,000 to 96,000 samples a second. */
void lipsync_init(LipSync *lipsync, int sample_rate);

/* How many windowed from the audio's beginning, the next step reads: never past that
 * step's time + 70 ms. */
size_t lipsync_samples_needed(const LipSync *lipsync);

/* The frame for step k = 0, 1, 2..., whose time is k * LIPSYNC_STEP. The window must have the
 * samples from that time on, and for the first step from the beginning. */
LipSyncFrame lipsync_step(LipSync *lipsync, SampleWindow window);
