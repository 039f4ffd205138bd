/* Finds the syllables of speech in any language, with their loudness and pitch, from its sound. It
 * keeps an eighth of a second of that sound, and its result does not depend on how the samples are
 * cut into pieces. Times count from the first sample. */
#pragma once

#include "libbml.h"

typedef struct {
    BmlTime onset; /* of its vowel: when the level began to rise steeply */
    BmlTime peak;
    float decibels;  /* above this voice's usual syllable */
    float semitones; /* above this voice's usual pitch; 0 if it has none */
} Syllable;

enum { PROSODY_KEPT_SAMPLES = 512, PROSODY_KEPT_HOPS = 16 };

/* Plain data, which may be copied. */
typedef struct {
    int sample_rate, decimation;

    /* The sound at about 4 kHz, with no DC offset. */
    int32_t partial_sum;
    int partial_count;
    float last_input, last_output;
    float kept[PROSODY_KEPT_SAMPLES]; /* a ring buffer */
    int64_t kept_count;

    /* Its level in decibels, for each hop of about 10 ms. */
    float power_sum, power;
    float levels[PROSODY_KEPT_HOPS]; /* a ring buffer */
    int64_t hops, sounding_hops;     /* in all, and since the last that was all zeros */
    float noise_level, loudest_level;

    /* The search for the next peak of the level. */
    bool is_rising;
    float valley_level, peak_level;
    int64_t peak_hop;

    int syllable_count, voiced_count;
    float usual_level, usual_semitones;
    BmlTime last_sound; /* the end of the last hop that was well above the noise */
} Prosody;

/* For any rate from 8,000 to 96,000 samples a second. */
void prosody_init(Prosody *prosody, int sample_rate);

/* Reads mono samples until it has found a syllable, or has none left. It moves `samples` past those
 * that it has read. A syllable is found at most 60 ms after its peak. */
bool prosody_read(Prosody *prosody, const int16_t **samples, const int16_t *end,
                  Syllable *syllable);

/* How much sound has been measured. */
BmlTime prosody_time(const Prosody *prosody);
