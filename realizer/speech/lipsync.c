#include "realizer/speech/lipsync.h"

#include "base/math/curves.h"

/* The network's estimates at which each thing begins to show, and shows in full. */
static const float speech_from = 0.2F, speech_until = 0.6F;
static const float seal_from = 0.2F, seal_until = 0.7F;
static const float tuck_from = 0.2F, tuck_until = 0.75F;

static const float closure_step = 0.25F; /* the most that the lips close or open in a step */

/* Against the peak: a burst, a new sound, a loud one that goes on, and one that has ended. */
static const float burst_bels = 1.2F, new_sound_bels = 0.5F, noise_bels = -0.7F,
                   noise_ended_bels = -2.7F;
enum { LEAST_NOISE_HOPS = 8, LEAST_SPEECH_HOPS = 30 };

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

/* Speech is measured against the recent peak, which falls slowly. So the statistics start afresh
 * after a loud sound that was not speech, or that was far louder than the voice. Otherwise the
 * voice would be ignored for seconds. */
static void forget_loud_noise(LipSync *lipsync, float level) {
    NoiseWatch *watch = &lipsync->noise;
    float loudness = level - lipsync->stats.peak;
    float speech = lipsync->state.pose[MOUTH_ACTIVE];
    watch->speech_hops += speech > speech_until;
    watch->has_burst |= loudness > burst_bels && watch->speech_hops >= LEAST_SPEECH_HOPS;
    if (loudness > new_sound_bels || speech > speech_until) {
        watch->noise_hops = 0;
    } else if (loudness > noise_bels && speech < speech_from) {
        watch->noise_hops++;
    }
    if (loudness < noise_ended_bels &&
        (watch->has_burst || watch->noise_hops >= LEAST_NOISE_HOPS)) {
        *watch = (NoiseWatch){0};
        lipsync->stats = (LevelStats){0};
    }
}

static void process_hop(LipSync *lipsync, SampleWindow window) {
    SimdFloat levels[BAND_VECTORS];
    filter_bank_measure(&lipsync->bank, window, levels);
    if (loudest_of(levels) > SILENT_LEVEL) {
        lipsync->last_sound_hop = lipsync->bank.hops;
    }
    forget_loud_noise(lipsync, loudest_of(levels));
    AudioFeatures features;
    features_extract(&lipsync->stats, levels, &features);
    rnn_step(&fitted_weights, &features, &lipsync->state);
}

/* Lips that only half close look wrong, so a closure that is more than half wanted is completed. */
static void move_contact(LipContact *contact, float target, float most) {
    contact->is_completing = target > 0.5F || (contact->is_completing && contact->amount < most);
    target = contact->is_completing ? 1 : target;
    contact->amount = minimum(
        clamp(target, contact->amount - closure_step, contact->amount + closure_step), most);
}

static void update_contacts(LipSync *lipsync, float speaking) {
    const float *estimate = lipsync->state.pose;
    float sealed = smooth_step(seal_from, seal_until, estimate[MOUTH_SEALED]);
    float tucked = smooth_step(tuck_from, tuck_until, estimate[MOUTH_TUCKED]);
    bool is_seal_likelier = estimate[MOUTH_SEALED] > estimate[MOUTH_TUCKED];
    sealed = is_seal_likelier ? sealed : minimum(sealed, 1 - tucked);
    move_contact(&lipsync->sealed, speaking * sealed, 1);
    move_contact(&lipsync->tucked, speaking * tucked, 1 - lipsync->sealed.amount);
}

static void update_pose(LipSync *lipsync, float mouth[ARTICULATOR_COUNT]) {
    const float *estimate = lipsync->state.pose;
    float quiet_hops = (float)(lipsync->bank.hops - lipsync->last_sound_hop);
    float speaking = smooth_step(speech_from, speech_until, estimate[MOUTH_ACTIVE]) *
                     smooth_step(HOPS_TO_SHUT, HOPS_TO_SHUT - SHUTTING_HOPS, quiet_hops);
    for (int i = 0; i < MOUTH_ACTIVE; i++) {
        mouth[i] = speaking * estimate[i];
    }
    update_contacts(lipsync, speaking);
    mouth[MOUTH_SEALED] = lipsync->sealed.amount;
    mouth[MOUTH_TUCKED] = lipsync->tucked.amount;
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

LipSyncFrame lipsync_step(LipSync *lipsync, SampleWindow window) {
    while (lipsync->bank.hops < lipsync->steps + RNN_HOPS_AHEAD) {
        process_hop(lipsync, window);
    }
    LipSyncFrame frame = {0};
    update_pose(lipsync, frame.mouth);
    frame.is_stressed = finds_stress(lipsync, frame.mouth);
    lipsync->steps++;
    return frame;
}
