#include "realizer/speech/lipsync.h"

#include "base/math/curves.h"

enum { HOPS_AHEAD = 7 };

/* The mouth is shut this many hops into digital silence, whatever the network says. */
enum { HOPS_TO_SHUT = 22, SHUTTING_HOPS = 8 };

enum { LEAST_STEPS_BETWEEN_STRESSES = 45, USUAL_STEPS_BETWEEN_STRESSES = 100 };
static const float usual_stress_bels = 0.8F; /* below the peak */

_Static_assert(LIPSYNC_STEP *HOPS_PER_SECOND == BML_SECOND, "a step is a hop");
_Static_assert((int)MOUTH_VISEMES <= 2 * SIMD_LANES, "a pose has room for each articulator");

void lipsync_init(LipSync *lipsync, int sample_rate) {
    *lipsync = (LipSync){.last_sound_hop = -HOPS_TO_SHUT,
                         .last_stress_step = -USUAL_STEPS_BETWEEN_STRESSES};
    filter_bank_init(&lipsync->bank, sample_rate);
    for (Viseme viseme = VISEME_REST; viseme < VISEME_COUNT; viseme++) {
        Phone phone = {0, BML_SECOND, viseme, DEFAULT_INTENSITY};
        VisemeCurves held = {.phones = {&phone, 1, 1}, .length = phone.end, .settles = phone.end};
        float mouth[ARTICULATOR_COUNT];
        curves_sample(&held, phone.end / 2, NULL, mouth);
        memcpy(lipsync->viseme_poses[viseme - VISEME_REST], mouth, MOUTH_VISEMES * sizeof(float));
    }
    lipsync->smoothed[0][0] = lipsync->smoothed[1][0] = 1;
}

size_t lipsync_samples_needed(const LipSync *lipsync) {
    return filter_bank_samples_in(&lipsync->bank, lipsync->steps + HOPS_AHEAD);
}

/* The network spreads its weight over several visemes, which looks like mumbling. So the outputs
 * are raised to the power 1.5 before they are smoothed. */
static void smooth(LipSync *lipsync) {
    SimdFloat sharpened[OUTPUT_COUNT / SIMD_LANES];
    SimdFloat total = {0};
    for (size_t i = 0; i < COUNT_OF(sharpened); i++) {
        SimdFloat outputs = simd_load(&lipsync->state.outputs[i * SIMD_LANES]);
        sharpened[i] = outputs * simd_sqrt(outputs);
        total += sharpened[i];
    }
    for (size_t i = 0; i < COUNT_OF(sharpened); i++) {
        SimdFloat outputs = sharpened[i] / simd_sum(total);
        for (size_t round = 0; round < COUNT_OF(lipsync->smoothed); round++) {
            outputs = (outputs + simd_load(&lipsync->smoothed[round][i * SIMD_LANES])) / 2;
            simd_store(&lipsync->smoothed[round][i * SIMD_LANES], outputs);
        }
    }
}

static void process_hop(LipSync *lipsync, const int16_t *samples, size_t count) {
    SimdFloat levels[BAND_VECTORS];
    filter_bank_measure(&lipsync->bank, samples, count, levels);
    if (loudest_of(levels) > SILENT_LEVEL) {
        lipsync->last_sound_hop = lipsync->bank.hops;
    }
    AudioFeatures features;
    features_extract(&lipsync->stats, levels, &features);
    rnn_step(&fitted_weights, &features, &lipsync->state);
    smooth(lipsync);
}

static float weight_of(const LipSync *lipsync, Viseme viseme) {
    return lipsync->smoothed[1][viseme - VISEME_REST];
}

static void mix_pose(const LipSync *lipsync, float mouth[ARTICULATOR_COUNT]) {
    float quiet_hops = (float)(lipsync->bank.hops - lipsync->last_sound_hop);
    float speaking = smooth_step(0.15F, 0.6F, 1 - weight_of(lipsync, VISEME_REST)) *
                     smooth_step(HOPS_TO_SHUT, HOPS_TO_SHUT - SHUTTING_HOPS, quiet_hops);
    SimdFloat sum[2] = {0};
    for (Viseme viseme = VISEME_PAUSE; viseme < VISEME_COUNT; viseme++) {
        float weight = speaking * weight_of(lipsync, viseme);
        mouth[MOUTH_VISEMES + viseme] = weight;
        sum[0] += weight * simd_load(lipsync->viseme_poses[viseme - VISEME_REST]);
        sum[1] += weight * simd_load(&lipsync->viseme_poses[viseme - VISEME_REST][SIMD_LANES]);
    }
    memcpy(mouth, sum, MOUTH_VISEMES * sizeof(float));
    mouth[MOUTH_SEALED] = smooth_step(0.2F, 0.9F, mouth[MOUTH_VISEMES + VISEME_LIPS_SHUT]);
    mouth[MOUTH_TUCKED] = smooth_step(0.2F, 0.9F, mouth[MOUTH_VISEMES + VISEME_LIP_TO_TEETH]) *
                          (1 - mouth[MOUTH_SEALED]);
}

/* A vowel's onset is a stress if its level is near the recent peak. The margin widens with the time
 * since the last stress. */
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
        lipsync->stats.loudness < least_bels) {
        return false;
    }
    lipsync->last_stress_step = lipsync->steps;
    return true;
}

LipSyncFrame lipsync_step(LipSync *lipsync, const int16_t *samples, size_t count) {
    while (lipsync->bank.hops < lipsync->steps + HOPS_AHEAD) {
        process_hop(lipsync, samples, count);
    }
    LipSyncFrame frame = {0};
    mix_pose(lipsync, frame.mouth);
    frame.is_stressed = finds_stress(lipsync, frame.mouth);
    lipsync->steps++;
    return frame;
}
