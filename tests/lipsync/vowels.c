#include "tests/lipsync/vowels.h"

#include <math.h>

enum { SAMPLE_RATE = 16000, FORMANT_COUNT = 4 };

/* Of a speaker between a man's size and a woman's. */
static const struct Vowel {
    Phoneme phoneme;
    float formants_hertz[FORMANT_COUNT];
} vowels[] = {
    {{.name = "a"}, {780, 1300, 2600, 3700}}, {{.name = "e"}, {500, 2000, 2700, 3700}},
    {{.name = "i"}, {300, 2400, 3100, 3800}}, {{.name = "o"}, {500, 880, 2600, 3600}},
    {{.name = "u"}, {330, 820, 2400, 3600}},
};

static void add_formant(float *samples, size_t count, float hertz, float width_hertz) {
    float radius = expf(-(float)M_PI * width_hertz / SAMPLE_RATE);
    float gain = 2 * radius * cosf(2 * (float)M_PI * hertz / SAMPLE_RATE);
    for (size_t i = 2; i < count; i++) {
        samples[i] += gain * samples[i - 1] - radius * radius * samples[i - 2];
    }
}

/* A sawtooth through the formants. */
static void add_vowel(Take *take, float pitch_hertz, Dice *dice) {
    const struct Vowel *vowel = &DICE_PICK(dice, vowels);
    size_t count = (size_t)(dice_between(dice, 0.15F, 1.2F) * SAMPLE_RATE);
    float *samples = memory_allocate_array(count, sizeof(float));
    float glide = dice_between(dice, -0.1F, 0.1F);
    float turns = 0;
    for (size_t i = 0; i < count; i++) {
        turns += pitch_hertz * (1 + glide * (float)i / (float)count) / SAMPLE_RATE;
        turns -= floorf(turns);
        samples[i] = turns - 0.5F;
    }
    for (int i = 0; i < FORMANT_COUNT; i++) {
        float hertz = vowel->formants_hertz[i] * dice_between(dice, 0.92F, 1.08F);
        add_formant(samples, count, hertz, dice_between(dice, 0.7F, 1.5F) * (60 + 0.03F * hertz));
    }
    float most = 0;
    for (size_t i = 0; i < count; i++) {
        most = fmaxf(most, fabsf(samples[i]));
    }
    Phoneme phoneme = vowel->phoneme;
    phoneme.start_seconds = (double)take->samples.count / SAMPLE_RATE;
    float fade_samples = dice_between(dice, 0.005F, 0.05F) * SAMPLE_RATE;
    for (size_t i = 0; i < count; i++) {
        float fade = fminf((float)(i < count / 2 ? i : count - i) / fade_samples, 1);
        ARRAY_PUSH(take->samples, (int16_t)(12000 * fade * samples[i] / most));
    }
    phoneme.end_seconds = (double)take->samples.count / SAMPLE_RATE;
    ARRAY_PUSH(take->phonemes, phoneme);
    free(samples);
}

Take vowels_hold(Dice *dice) {
    Take take = {.sample_rate = SAMPLE_RATE};
    float pitch_hertz = 85 * exp2f(dice_between(dice, 0, 2));
    for (size_t count = 1 + dice_below(dice, 2); count > 0; count--) {
        add_vowel(&take, pitch_hertz, dice);
    }
    return take;
}
