/* Synthetic speech with the times of its phonemes. This links espeak-ng, which is under the GPL,
 * so it must stay out of bmld and libbml. */
#pragma once

#include "base/memory.h"

#include <stdint.h>

typedef struct {
    char name[16];                     /* IPA from espeak-ng, and ARPABET from flite */
    double start_seconds, end_seconds; /* each starts where the last one ended */
} Phoneme;

typedef struct {
    int sample_rate;
    ARRAY(int16_t) samples;
    ARRAY(Phoneme) phonemes;
} Take;

typedef struct {
    const char *voice;  /* flite's slt, awb, rms or kal16, or espeak-ng's LANGUAGE+VARIANT */
    float speed, pitch; /* 1 is the voice's own */
} Delivery;

/* Exits if there is no such voice. */
Take take_record(Delivery delivery, const char *text);
void take_clear(Take *take);
