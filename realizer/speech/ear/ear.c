#include "realizer/speech/ear/ear.h"

#include "realizer/motion/curves.h"

enum { HOPS_AHEAD = 7 };

/* The mouth is shut this long after the last sound comes in, whatever the network says. */
enum { HOPS_TO_SHUT = 22, SHUTTING_HOPS = 8 };

enum { LEAST_STEPS_BETWEEN_STRESSES = 45, USUAL_STEPS_BETWEEN_STRESSES = 100 };
static const float usual_stress_bels = 0.8F; /* below the peak */

_Static_assert(EAR_STEP *HOPS_PER_SECOND == BML_SECOND, "a step is a hop");
_Static_assert((int)MOUTH_VISEMES <= 2 * SLOTS, "a posture has room for each articulator");

void ear_init(Ear *ear, int sample_rate) {
    *ear =
        (Ear){.last_sound_hop = -HOPS_TO_SHUT, .last_stress_step = -USUAL_STEPS_BETWEEN_STRESSES};
    bands_init(&ear->bands, sample_rate);
    for (Viseme viseme = VISEME_REST; viseme < VISEME_COUNT; viseme++) {
        Phone phone = {0, BML_SECOND, viseme, USUAL_INTENSITY};
        Utterance held = {.phones = {&phone, 1, 1}, .length = phone.end, .settles = phone.end};
        float mouth[ARTICULATOR_COUNT];
        utterance_sample(&held, phone.end / 2, NULL, mouth);
        memcpy(ear->postures[viseme - VISEME_REST], mouth, MOUTH_VISEMES * sizeof(float));
    }
    ear->shares[0][0] = ear->shares[1][0] = 1;
}

size_t ear_samples_needed(const Ear *ear) {
    return bands_samples_in(&ear->bands, ear->steps + HOPS_AHEAD);
}

/* The network hedges between visemes, which looks like mumbling, so the likelier ones gain. */
static void smooth(Ear *ear) {
    Wide sharpened[SHARE_COUNT / SLOTS];
    Wide total = {0};
    for (size_t i = 0; i < COUNT_OF(sharpened); i++) {
        Wide shares = wide_load(&ear->activity.shares[i * SLOTS]);
        sharpened[i] = shares * wide_root(shares);
        total += sharpened[i];
    }
    for (size_t i = 0; i < COUNT_OF(sharpened); i++) {
        Wide shares = sharpened[i] / wide_sum(total);
        for (size_t round = 0; round < COUNT_OF(ear->shares); round++) {
            shares = (shares + wide_load(&ear->shares[round][i * SLOTS])) / 2;
            wide_store(&ear->shares[round][i * SLOTS], shares);
        }
    }
}

static void hear_hop(Ear *ear, const int16_t *samples, size_t count) {
    Wide levels[BAND_WIDES];
    bands_measure(&ear->bands, samples, count, levels);
    if (loudest_of(levels) > SILENT_LEVEL) {
        ear->last_sound_hop = ear->bands.hops;
    }
    Cues cues;
    hearing_take(&ear->hearing, levels, &cues);
    network_step(&fitted_weights, &cues, &ear->activity);
    smooth(ear);
}

static float share_of(const Ear *ear, Viseme viseme) {
    return ear->shares[1][viseme - VISEME_REST];
}

static void pose(const Ear *ear, float mouth[ARTICULATOR_COUNT]) {
    float quiet_hops = (float)(ear->bands.hops - ear->last_sound_hop);
    float speaking = smooth_step(0.15F, 0.6F, 1 - share_of(ear, VISEME_REST)) *
                     smooth_step(HOPS_TO_SHUT, HOPS_TO_SHUT - SHUTTING_HOPS, quiet_hops);
    Wide posture[2] = {0};
    for (Viseme viseme = VISEME_PAUSE; viseme < VISEME_COUNT; viseme++) {
        float share = speaking * share_of(ear, viseme);
        mouth[MOUTH_VISEMES + viseme] = share;
        posture[0] += share * wide_load(ear->postures[viseme - VISEME_REST]);
        posture[1] += share * wide_load(&ear->postures[viseme - VISEME_REST][SLOTS]);
    }
    memcpy(mouth, posture, MOUTH_VISEMES * sizeof(float));
    mouth[MOUTH_SEALED] = smooth_step(0.2F, 0.9F, mouth[MOUTH_VISEMES + VISEME_LIPS_SHUT]);
    mouth[MOUTH_TUCKED] = smooth_step(0.2F, 0.9F, mouth[MOUTH_VISEMES + VISEME_LIP_TO_TEETH]) *
                          (1 - mouth[MOUTH_SEALED]);
}

/* A vowel is prominent if it is near the recent peak. The longer since the last, the less near. */
static bool finds_stress(Ear *ear, const float mouth[ARTICULATOR_COUNT]) {
    float vowel = 0;
    for (Viseme viseme = VISEME_OPEN; viseme <= VISEME_PURSED; viseme++) {
        vowel += mouth[MOUTH_VISEMES + viseme];
    }
    bool was_in_vowel = ear->is_in_vowel;
    ear->is_in_vowel = vowel > (was_in_vowel ? 0.4F : 0.5F);
    int64_t waited = ear->steps - ear->last_stress_step;
    float least_bels = -usual_stress_bels * (float)waited / USUAL_STEPS_BETWEEN_STRESSES;
    if (was_in_vowel || !ear->is_in_vowel || waited < LEAST_STEPS_BETWEEN_STRESSES ||
        ear->hearing.loudness < least_bels) {
        return false;
    }
    ear->last_stress_step = ear->steps;
    return true;
}

Heard ear_step(Ear *ear, const int16_t *samples, size_t count) {
    while (ear->bands.hops < ear->steps + HOPS_AHEAD) {
        hear_hop(ear, samples, count);
    }
    Heard heard = {0};
    pose(ear, heard.mouth);
    heard.is_stressed = finds_stress(ear, heard.mouth);
    ear->steps++;
    return heard;
}
