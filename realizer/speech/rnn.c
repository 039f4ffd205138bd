#include "realizer/speech/rnn.h"

#include <assert.h>

enum { MAX_VECTORS = 8 };
_Static_assert(DENSE_COUNT <= MAX_VECTORS * SIMD_LANES && HIDDEN_COUNT <= MAX_VECTORS * SIMD_LANES,
               "a layer's sums have room");

/* Inlined, so that the counts are constants and the sums stay in registers. */
static inline __attribute__((always_inline)) void linear_layer(const void *layer,
                                                               const float *inputs,
                                                               size_t input_count, SimdFloat *sums,
                                                               size_t width) {
    const float *rows = layer;
    for (size_t i = 0; i < width / SIMD_LANES; i++) {
        sums[i] = simd_load(&rows[input_count * width + i * SIMD_LANES]);
    }
    for (size_t input = 0; input < input_count; input++) {
        for (size_t i = 0; i < width / SIMD_LANES; i++) {
            sums[i] += inputs[input] * simd_load(&rows[input * width + i * SIMD_LANES]);
        }
    }
    for (size_t i = 0; i < width / SIMD_LANES; i++) {
        sums[i] *= WEIGHT_UNIT;
    }
}

/* A sigmoid from -1 to 1. */
static SimdFloat squash(SimdFloat value) {
    return value / simd_sqrt(1 + value * value);
}

/* Approximates exp for a `value` of at most 0. The clamp avoids denormal numbers. */
static SimdFloat exponential(SimdFloat value) {
    SimdFloat root = 1 + simd_maximum(value, simd_splat(-16)) / 32;
    return simd_square(simd_square(simd_square(simd_square(simd_square(root)))));
}

static void softmax(SimdFloat scores[OUTPUT_COUNT / SIMD_LANES], float outputs[OUTPUT_COUNT]) {
    SimdFloat most = scores[0];
    for (size_t i = 1; i < OUTPUT_COUNT / SIMD_LANES; i++) {
        most = simd_maximum(most, scores[i]);
    }
    SimdFloat total = {0};
    for (size_t i = 0; i < OUTPUT_COUNT / SIMD_LANES; i++) {
        scores[i] = exponential(scores[i] - simd_max_lane(most));
        total += scores[i];
    }
    assert(simd_sum(total) >= 1);
    for (size_t i = 0; i < OUTPUT_COUNT / SIMD_LANES; i++) {
        simd_store(&outputs[i * SIMD_LANES], scores[i] / simd_sum(total));
    }
}

_Static_assert(OUTPUT_COUNT % SIMD_LANES == 0, "the outputs fill whole vectors");

void rnn_step(const RnnWeights *weights, const AudioFeatures *features, RnnState *state) {
    SimdFloat sums[MAX_VECTORS];
    linear_layer(weights->dense, (const float *)features, FEATURE_COUNT, sums, DENSE_COUNT);
    for (size_t i = 0; i < DENSE_COUNT / SIMD_LANES; i++) {
        simd_store(&state->inputs[i * SIMD_LANES], simd_positive(sums[i]));
    }
    memcpy(&state->inputs[DENSE_COUNT], state->hidden, sizeof state->hidden);
    linear_layer(weights->candidates, state->inputs, DENSE_COUNT + HIDDEN_COUNT, sums,
                 HIDDEN_COUNT);
    for (size_t i = 0; i < HIDDEN_COUNT / SIMD_LANES; i++) {
        simd_store(&state->candidates[i * SIMD_LANES], squash(sums[i]));
    }
    linear_layer(weights->gates, state->inputs, DENSE_COUNT + HIDDEN_COUNT, sums, HIDDEN_COUNT);
    for (size_t i = 0; i < HIDDEN_COUNT / SIMD_LANES; i++) {
        SimdFloat gate = squash(sums[i]);
        float *hidden = &state->hidden[i * SIMD_LANES];
        simd_store(&state->gates[i * SIMD_LANES], gate);
        simd_store(hidden, simd_mix(simd_load(hidden),
                                    simd_load(&state->candidates[i * SIMD_LANES]), (1 + gate) / 2));
    }
    linear_layer(weights->outputs, state->hidden, HIDDEN_COUNT, sums, OUTPUT_COUNT);
    softmax(sums, state->outputs);
}
