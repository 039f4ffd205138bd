#include "bml/speech/prosody.h"

#include "base/math/curves.h"
#include "base/math/simd.h"
#include "base/memory.h"

#include <assert.h>

/* At this rate the vowels are left, and the hiss of consonants is mostly gone. */
enum { INNER_RATE = 4000, HOP_SAMPLES = 40 };

static const float high_pass_pole = 0.9F; /* about 70 Hz */
static const float power_smoothing = 0.45F;

/* In decibels. A level of 0 is a signal of one unit of 16-bit audio. */
static const float least_rise = 3, least_fall = 2, onset_depth = 6;
static const float quietest_voice = 25, least_over_noise = 9, most_under_loudest = 26;

/* The background is not known until there has been some sound: a muted microphone sends zeros. */
static const float assumed_noise = 40;
enum { SETTLING_HOPS = 4 };
static const float noise_rise_a_hop = 0.04F, loudest_fall_a_hop = 0.03F;

enum { LONGEST_WAIT_HOPS = 6 };
/* How many syllables the voice's usual level and pitch are averaged over. */
enum { REMEMBERED_SYLLABLES = 24 };

void prosody_init(Prosody *prosody, int sample_rate) {
    assert(sample_rate >= 2 * INNER_RATE);
    *prosody = (Prosody){sample_rate, .decimation = (sample_rate + INNER_RATE / 2) / INNER_RATE};
}

static BmlTime time_of_hop(const Prosody *prosody, int64_t hop) {
    return duration_of_samples((size_t)hop * HOP_SAMPLES * (size_t)prosody->decimation,
                               prosody->sample_rate);
}

BmlTime prosody_time(const Prosody *prosody) {
    return time_of_hop(prosody, prosody->hops);
}

/* ---- Pitch ---- */

enum { PITCH_WINDOW = 96, SHORTEST_PERIOD = 9, LONGEST_PERIOD = 60 }; /* 440 to 67 Hz */

static float squared_difference(const float *first, const float *second) {
    SimdFloat sum = {0};
    for (int i = 0; i < PITCH_WINDOW; i += SIMD_LANES) {
        sum += simd_square(simd_load(first + i) - simd_load(second + i));
    }
    return simd_sum(sum);
}

/* The period at the level's peak, in inner samples, or 0 if the sound is not voiced there. This is
 * YIN (de Cheveigné and Kawahara, 2002), which takes the first clear dip of the difference. */
static float period_at_peak(const Prosody *prosody) {
    const float clear_dip = 0.35F;
    float window[PITCH_WINDOW + LONGEST_PERIOD + 1];
    int64_t length = COUNT_OF(window);
    int64_t first =
        earlier(prosody->peak_hop * HOP_SAMPLES - length / 2, prosody->kept_count - length);
    for (int64_t i = 0; i < length; i++) {
        window[i] = first + i < 0 ? 0 : prosody->kept[(first + i) % PROSODY_KEPT_SAMPLES];
    }
    float before = 0;
    float here = squared_difference(window, window + 1);
    float total = here;
    for (int period = 1; period < LONGEST_PERIOD; period++) {
        float after = squared_difference(window, window + period + 1);
        if (period >= SHORTEST_PERIOD && here < before && here <= after &&
            here * (float)period < clear_dip * total) {
            return (float)period + (before - after) / (2 * (before - 2 * here + after));
        }
        total += after;
        before = here;
        here = after;
    }
    return 0;
}

/* ---- Syllables ---- */

/* How far `value` is above the running mean, which it then joins. */
static float above_usual(float *usual, int *count, float value) {
    *count += *count < REMEMBERED_SYLLABLES;
    *usual += (value - *usual) / (float)*count;
    return value - *usual;
}

static Syllable syllable_at_peak(Prosody *prosody) {
    const float most_semitones = 9; /* more is likely to be an error of an octave */
    float floor = maximum(prosody->peak_level - onset_depth, prosody->valley_level + 1);
    int64_t onset = prosody->peak_hop;
    while (onset > later(prosody->hops - PROSODY_KEPT_HOPS, 0) &&
           prosody->levels[onset % PROSODY_KEPT_HOPS] > floor) {
        onset--;
    }
    float period = period_at_peak(prosody);
    float semitones = period > 0 ? above_usual(&prosody->usual_semitones, &prosody->voiced_count,
                                               -12 * log2f(period))
                                 : 0;
    return (Syllable){
        time_of_hop(prosody, onset), time_of_hop(prosody, prosody->peak_hop),
        above_usual(&prosody->usual_level, &prosody->syllable_count, prosody->peak_level),
        clamp(semitones, -most_semitones, most_semitones)};
}

static bool is_voice_level(const Prosody *prosody, float level) {
    return level > quietest_voice && level > prosody->noise_level + least_over_noise &&
           level > prosody->loudest_level - most_under_loudest;
}

static float measure_hop(Prosody *prosody) {
    float power = prosody->power_sum / HOP_SAMPLES;
    prosody->power = prosody->hops ? mix(prosody->power, power, power_smoothing) : power;
    prosody->power_sum = 0;
    float level = 10 * log10f(prosody->power + 1);
    prosody->sounding_hops = power < 1 ? 0 : prosody->sounding_hops + 1;
    prosody->noise_level = prosody->sounding_hops <= SETTLING_HOPS
                               ? assumed_noise
                               : minimum(prosody->noise_level + noise_rise_a_hop, level);
    prosody->loudest_level = maximum(prosody->loudest_level - loudest_fall_a_hop, level);
    prosody->levels[prosody->hops++ % PROSODY_KEPT_HOPS] = level;
    if (is_voice_level(prosody, level)) {
        prosody->last_sound = prosody_time(prosody);
    }
    return level;
}

/* Returns whether a syllable's peak has just passed. */
static bool follow_level(Prosody *prosody, float level) {
    int64_t hop = prosody->hops - 1;
    if (!prosody->is_rising) {
        prosody->valley_level = minimum(prosody->valley_level, level);
        prosody->is_rising = level > prosody->valley_level + least_rise;
        prosody->peak_level = 0;
    }
    if (prosody->is_rising && level > prosody->peak_level) {
        prosody->peak_level = level;
        prosody->peak_hop = hop;
    }
    return prosody->is_rising && (level < prosody->peak_level - least_fall ||
                                  hop - prosody->peak_hop >= LONGEST_WAIT_HOPS);
}

/* Returns whether the samples completed a hop. */
static bool fill_hop(Prosody *prosody, const int16_t **samples, const int16_t *end) {
    while (*samples < end) {
        int count = (int)earlier(prosody->decimation - prosody->partial_count, end - *samples);
        for (int i = 0; i < count; i++) {
            prosody->partial_sum += (*samples)[i];
        }
        *samples += count;
        prosody->partial_count += count;
        if (prosody->partial_count < prosody->decimation) {
            break;
        }
        float input = (float)prosody->partial_sum / (float)prosody->decimation;
        float output = input - prosody->last_input + high_pass_pole * prosody->last_output;
        prosody->partial_sum = prosody->partial_count = 0;
        prosody->last_input = input;
        prosody->last_output = fabsf(output) > 1e-3F ? output : 0; /* denormal numbers are slow */
        prosody->power_sum += square(prosody->last_output);
        prosody->kept[prosody->kept_count++ % PROSODY_KEPT_SAMPLES] = output;
        if (prosody->kept_count % HOP_SAMPLES == 0) {
            return true;
        }
    }
    return false;
}

bool prosody_read(Prosody *prosody, const int16_t **samples, const int16_t *end,
                  Syllable *syllable) {
    while (fill_hop(prosody, samples, end)) {
        float level = measure_hop(prosody);
        if (!follow_level(prosody, level)) {
            continue;
        }
        bool is_syllable = is_voice_level(prosody, prosody->peak_level);
        if (is_syllable) {
            *syllable = syllable_at_peak(prosody);
        }
        prosody->is_rising = false;
        prosody->valley_level = level;
        if (is_syllable) {
            return true;
        }
    }
    return false;
}
