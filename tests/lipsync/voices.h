/* Synthetic speech with the times of its phonemes. This links espeak-ng, which is under the GPL,
 * so it must stay out of bmld and libbml. */
#pragma once

#include "base/memory.h"
#include "tests/lipsync/rng.h"

typedef struct {
    char name[16];                     /* IPA from espeak-ng, and ARPABET from flite */
    double start_seconds, end_seconds; /* each starts where the last one ended */
} Phoneme;

typedef struct {
    int sample_rate;
    ARRAY(int16_t) samples;
    ARRAY(Phoneme) phonemes;
} Utterance;

typedef struct {
    const char *voice;  /* flite's slt, awb, rms or kal16, or espeak-ng's LANGUAGE+VARIANT */
    float speed, pitch; /* 1 is the voice's own */
} VoiceSettings;

/* Exits if there is no such voice. */
Utterance utterance_synthesize(VoiceSettings settings, const char *text);
void utterance_clear(Utterance *utterance);

/* One or two long vowels, as in singing or hesitating, which the synthesizers never make. A network
 * that was not trained on any would take them for a hum. */
Utterance utterance_of_held_vowels(Rng *rng);
