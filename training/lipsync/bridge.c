/* What product.py calls: the product's own features, timed path and lip sync, each over a whole
 * recording. The arrays of floats have a row for each of `hops` hops. */
#include "bml/speech/alignment.h"
#include "realizer/speech/lipsync.h"

#define EXPORT(name) const int bridge_##name = name
EXPORT(HOPS_PER_SECOND);
EXPORT(BAND_COUNT);
EXPORT(FEATURE_COUNT);
EXPORT(RNN_HOPS_AHEAD);
EXPORT(RNN_WIDTH);
EXPORT(LSTM_COUNT);
EXPORT(OUTPUT_COUNT);
EXPORT(WEIGHT_ONE);
EXPORT(LARGEST_WEIGHT);
EXPORT(LARGEST_ACTIVATION);
EXPORT(ARTICULATOR_COUNT);
EXPORT(MOUTH_JAW);
EXPORT(MOUTH_PUCKER);
EXPORT(MOUTH_FUNNEL);
EXPORT(MOUTH_TEETH);
EXPORT(MOUTH_VISEMES);
EXPORT(MOUTH_ACTIVE);
EXPORT(MOUTH_SEALED);
EXPORT(MOUTH_TUCKED);
EXPORT(VISEME_REST);

void bridge_levels(const int16_t *samples, size_t count, int rate, float *levels, size_t hops);
void bridge_features(const float *levels, float *features, size_t hops);
void bridge_timed(const char *const *names, const double *ends, size_t count, float *poses,
                  size_t hops);
void bridge_heard(const int16_t *samples, size_t count, int rate, float *poses, size_t hops);

void bridge_levels(const int16_t *samples, size_t count, int rate, float *levels, size_t hops) {
    FilterBank bank;
    filter_bank_init(&bank, rate);
    for (size_t hop = 0; hop < hops; hop++) {
        SimdFloat row[BAND_VECTORS];
        filter_bank_measure(&bank, (SampleWindow){samples, 0, count}, row);
        memcpy(&levels[hop * BAND_COUNT], row, sizeof row);
    }
}

void bridge_features(const float *levels, float *features, size_t hops) {
    LevelStats stats = {0};
    for (size_t hop = 0; hop < hops; hop++) {
        SimdFloat row[BAND_VECTORS];
        AudioFeatures extracted;
        memcpy(row, &levels[hop * BAND_COUNT], sizeof row);
        features_extract(&stats, row, &extracted);
        memcpy(&features[hop * FEATURE_COUNT], &extracted, sizeof extracted);
    }
}

/* Each of `count` phonemes lasts from the end of the one before. `ends` are in seconds. */
void bridge_timed(const char *const *names, const double *ends, size_t count, float *poses,
                  size_t hops) {
    Alignment alignment = {0};
    for (size_t i = 0; i < count; i++) {
        alignment_add_articulation(&alignment, articulation_of_phoneme(names[i]),
                                   alignment.timed_end, time_from_seconds(ends[i]));
    }
    PhoneRange range = {alignment.phones, 0, alignment.timed_end, .anticipates = true};
    VisemeCurves curves = curves_compile(range, 0);
    curves_compile_batch(&curves, range.end);
    for (size_t hop = 0; hop < hops; hop++) {
        curves_sample(&curves, (BmlTime)hop * LIPSYNC_STEP, NULL, &poses[hop * ARTICULATOR_COUNT]);
    }
    curves_clear(&curves);
    free(alignment.phones.items);
}

void bridge_heard(const int16_t *samples, size_t count, int rate, float *poses, size_t hops) {
    LipSync lipsync;
    lipsync_init(&lipsync, rate);
    for (size_t hop = 0; hop < hops; hop++) {
        LipSyncFrame frame = lipsync_step(&lipsync, (SampleWindow){samples, 0, count});
        memcpy(&poses[hop * ARTICULATOR_COUNT], frame.mouth, sizeof frame.mouth);
    }
}
