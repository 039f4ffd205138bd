#include "realizer/speech/lipsync.h"

#include "base/math/curves.h"

/* The network's estimates at which each thing begins to show, and shows in full. */
static const float speech_from = 0.2F, speech_until = 0.6F;
static const float seal_from = 0.1F, seal_until = 0.3F;
static const float tuck_from = 0.1F, tuck_until = 0.35F;

/* The quickest that the lips close and open. */
enum { CLOSING_STEPS = 4, OPENING_STEPS = 5 };

/* The mouth is shut this many hops into digital silence, whatever the network says. */
enum { HOPS_TO_SHUT = 22, SHUTTING_HOPS = 8 };

enum { LEAST_STEPS_BETWEEN_STRESSES = 45, USUAL_STEPS_BETWEEN_STRESSES = 100 };
static const float usual_stress_bels = 0.8F; /* below the peak */

_Static_assert(LIPSYNC_STEP *HOPS_PER_SECOND == BML_SECOND, "a step is a hop");

void lipsync_init(LipSync *lipsync, int sample_rate) {
    *lipsync = (LipSync){.last_sound_hop = -HOPS_TO_SHUT,
                         .last_stress_step = -USUAL_STEPS_BETWEEN_STRESSES};
    filter_bank_init(&lipsync->bank, sample_rate);
}

size_t lipsync_samples_needed(const LipSync *lipsync) {
    return filter_bank_samples_in(&lipsync->bank, lipsync->steps + RNN_HOPS_AHEAD);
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
}

static float move_closure(float closure, float target) {
    return clamp(target, closure - 1.0F / OPENING_STEPS, closure + 1.0F / CLOSING_STEPS);
}

/* Lips that only half close look wrong, so a likely closure is made in full. */
static void update_closures(LipSync *lipsync, float speaking) {
    const float *estimate = lipsync->state.pose;
    float sealed = smooth_step(seal_from, seal_until, estimate[MOUTH_SEALED]);
    float tucked = smooth_step(tuck_from, tuck_until, estimate[MOUTH_TUCKED]);
    float scale = speaking / maximum(sealed + tucked, 1);
    lipsync->sealed = move_closure(lipsync->sealed, sealed * scale);
    lipsync->tucked = minimum(move_closure(lipsync->tucked, tucked * scale), 1 - lipsync->sealed);
}

static void update_pose(LipSync *lipsync, float mouth[ARTICULATOR_COUNT]) {
    const float *estimate = lipsync->state.pose;
    float quiet_hops = (float)(lipsync->bank.hops - lipsync->last_sound_hop);
    float speaking = smooth_step(speech_from, speech_until, estimate[MOUTH_ACTIVE]) *
                     smooth_step(HOPS_TO_SHUT, HOPS_TO_SHUT - SHUTTING_HOPS, quiet_hops);
    for (int i = 0; i < MOUTH_ACTIVE; i++) {
        mouth[i] = speaking * estimate[i];
    }
    update_closures(lipsync, speaking);
    mouth[MOUTH_SEALED] = lipsync->sealed;
    mouth[MOUTH_TUCKED] = lipsync->tucked;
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
    while (lipsync->bank.hops < lipsync->steps + RNN_HOPS_AHEAD) {
        process_hop(lipsync, samples, count);
    }
    LipSyncFrame frame = {0};
    update_pose(lipsync, frame.mouth);
    frame.is_stressed = finds_stress(lipsync, frame.mouth);
    lipsync->steps++;
    return frame;
}
