#include "realizer/speech/lipsync/lipsync.h"

#include "base/math/curves.h"

enum { HOPS_AHEAD = 7 };

/* The mouth is shut this long after the last sound comes in, whatever the network says. */
enum { HOPS_TO_SHUT = 22, SHUTTING_HOPS = 8 };

enum { LEAST_STEPS_BETWEEN_STRESSES = 45, USUAL_STEPS_BETWEEN_STRESSES = 100 };
static const float usual_stress_bels = 0.8F; /* below the peak */

_Static_assert(LIPSYNC_STEP *HOPS_PER_SECOND == BML_SECOND, "a step is a hop");
_Static_assert((int)MOUTH_VISEMES <= 2 * SIMD_LANES, "a posture has room for each articulator");

void lipsync_init(LipSync *lipsync, int sample_rate) {
    *lipsync = (LipSync){.last_sound_hop = -HOPS_TO_SHUT,
                         .last_stress_step = -USUAL_STEPS_BETWEEN_STRESSES};
    bands_init(&lipsync->bands, sample_rate);
    for (Viseme viseme = VISEME_REST; viseme < VISEME_COUNT; viseme++) {
        Phone phone = {0, BML_SECOND, viseme, USUAL_INTENSITY};
        Utterance held = {.phones = {&phone, 1, 1}, .length = phone.end, .settles = phone.end};
        float mouth[ARTICULATOR_COUNT];
        utterance_sample(&held, phone.end / 2, NULL, mouth);
        memcpy(lipsync->postures[viseme - VISEME_REST], mouth, MOUTH_VISEMES * sizeof(float));
    }
    lipsync->shares[0][0] = lipsync->shares[1][0] = 1;
}

size_t lipsync_samples_needed(const LipSync *lipsync) {
    return bands_samples_in(&lipsync->bands, lipsync->steps + HOPS_AHEAD);
}

/* The network hedges between visemes, which looks like mumbling, so the likelier ones gain. */
static void smooth(LipSync *lipsync) {
    SimdFloat sharpened[SHARE_COUNT / SIMD_LANES];
    SimdFloat total = {0};
    for (size_t i = 0; i < COUNT_OF(sharpened); i++) {
        SimdFloat shares = simd_load(&lipsync->activity.shares[i * SIMD_LANES]);
        sharpened[i] = shares * simd_sqrt(shares);
        total += sharpened[i];
    }
    for (size_t i = 0; i < COUNT_OF(sharpened); i++) {
        SimdFloat shares = sharpened[i] / simd_sum(total);
        for (size_t round = 0; round < COUNT_OF(lipsync->shares); round++) {
            shares = (shares + simd_load(&lipsync->shares[round][i * SIMD_LANES])) / 2;
            simd_store(&lipsync->shares[round][i * SIMD_LANES], shares);
        }
    }
}

static void hear_hop(LipSync *lipsync, const int16_t *samples, size_t count) {
    SimdFloat levels[BAND_VECTORS];
    bands_measure(&lipsync->bands, samples, count, levels);
    if (loudest_of(levels) > SILENT_LEVEL) {
        lipsync->last_sound_hop = lipsync->bands.hops;
    }
    Cues cues;
    hearing_take(&lipsync->hearing, levels, &cues);
    rnn_step(&fitted_weights, &cues, &lipsync->activity);
    smooth(lipsync);
}

static float share_of(const LipSync *lipsync, Viseme viseme) {
    return lipsync->shares[1][viseme - VISEME_REST];
}

static void pose(const LipSync *lipsync, float mouth[ARTICULATOR_COUNT]) {
    float quiet_hops = (float)(lipsync->bands.hops - lipsync->last_sound_hop);
    float speaking = smooth_step(0.15F, 0.6F, 1 - share_of(lipsync, VISEME_REST)) *
                     smooth_step(HOPS_TO_SHUT, HOPS_TO_SHUT - SHUTTING_HOPS, quiet_hops);
    SimdFloat posture[2] = {0};
    for (Viseme viseme = VISEME_PAUSE; viseme < VISEME_COUNT; viseme++) {
        float share = speaking * share_of(lipsync, viseme);
        mouth[MOUTH_VISEMES + viseme] = share;
        posture[0] += share * simd_load(lipsync->postures[viseme - VISEME_REST]);
        posture[1] += share * simd_load(&lipsync->postures[viseme - VISEME_REST][SIMD_LANES]);
    }
    memcpy(mouth, posture, MOUTH_VISEMES * sizeof(float));
    mouth[MOUTH_SEALED] = smooth_step(0.2F, 0.9F, mouth[MOUTH_VISEMES + VISEME_LIPS_SHUT]);
    mouth[MOUTH_TUCKED] = smooth_step(0.2F, 0.9F, mouth[MOUTH_VISEMES + VISEME_LIP_TO_TEETH]) *
                          (1 - mouth[MOUTH_SEALED]);
}

/* A vowel is prominent if it is near the recent peak. The longer since the last, the less near. */
static bool finds_stress(LipSync *lipsync, const float mouth[ARTICULATOR_COUNT]) {
    float vowel = 0;
    for (Viseme viseme = VISEME_OPEN; viseme <= VISEME_PURSED; viseme++) {
        vowel += mouth[MOUTH_VISEMES + viseme];
    }
    bool was_in_vowel = lipsync->is_in_vowel;
    lipsync->is_in_vowel = vowel > (was_in_vowel ? 0.4F : 0.5F);
    int64_t waited = lipsync->steps - lipsync->last_stress_step;
    float least_bels = -usual_stress_bels * (float)waited / USUAL_STEPS_BETWEEN_STRESSES;
    if (was_in_vowel || !lipsync->is_in_vowel || waited < LEAST_STEPS_BETWEEN_STRESSES ||
        lipsync->hearing.loudness < least_bels) {
        return false;
    }
    lipsync->last_stress_step = lipsync->steps;
    return true;
}

Heard lipsync_step(LipSync *lipsync, const int16_t *samples, size_t count) {
    while (lipsync->bands.hops < lipsync->steps + HOPS_AHEAD) {
        hear_hop(lipsync, samples, count);
    }
    Heard heard = {0};
    pose(lipsync, heard.mouth);
    heard.is_stressed = finds_stress(lipsync, heard.mouth);
    lipsync->steps++;
    return heard;
}
