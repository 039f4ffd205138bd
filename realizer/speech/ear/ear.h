/* The posture of the mouth, estimated from the sound of speech in any language. */
#pragma once

#include "realizer/speech/ear/bands.h"
#include "realizer/speech/visemes.h"

#define EAR_STEP MILLISECONDS(10)

typedef struct {
    float mouth[ARTICULATOR_COUNT]; /* as utterance_sample gives it, but never MOUTH_BUSY */
    bool is_stressed;               /* a prominent syllable begins */
} Heard;

/* Plain data, which may be copied. */
typedef struct {
    Bands bands;
    int64_t steps, last_stress;
    float peak, floor, open, spread;
} Ear;

/* For any rate from 8,000 to 96,000 samples a second. */
void ear_init(Ear *ear, int sample_rate);

/* How many samples, counted from the audio's beginning, the next step reads: never past that
 * step's time + 70 ms. */
size_t ear_samples_needed(const Ear *ear);

/* The posture at step k = 0, 1, 2..., whose time is k * EAR_STEP. `samples` is the whole mono
 * audio from its beginning; whatever lies past `count` is silence. */
Heard ear_step(Ear *ear, const int16_t *samples, size_t count);
