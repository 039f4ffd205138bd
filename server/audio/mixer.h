/* Collects decoded sound as one channel of 16-bit samples, at a rate that libbml takes. */
#pragma once

#include "base/memory.h"

#include <stdbool.h>
#include <stdint.h>

/* A zeroed one is empty. */
typedef struct {
    ARRAY(int16_t) samples;
    int sample_rate;   /* 0 until there is sound */
    const char *error; /* static, and follows "the audio". Nothing is added once it is set */

    long source_rate;
    int decimation; /* how many of the source's frames are averaged into a sample */
    int summed;
    float sum;
} Mixer;

/* Sets the source's rate, before its frames are added. Sets the error if it is out of range, or
 * has changed. */
void mixer_set_rate(Mixer *mixer, long source_rate);

/* Adds one frame, given as the mean of its channels, from -1 to 1. */
void mixer_add(Mixer *mixer, float mean);

void mixer_add_interleaved(Mixer *mixer, const float *samples, size_t frames, int channels);
