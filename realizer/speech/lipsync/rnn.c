#include "realizer/speech/lipsync/rnn.h"

enum { MOST_VECTORS = 8 };
_Static_assert(FEATURE_COUNT <= MOST_VECTORS * SIMD_LANES &&
                   MEMORY_COUNT <= MOST_VECTORS * SIMD_LANES,
               "a layer's sums have room");

/* Inlined, so that the counts are constants and the sums stay in registers. */
static inline __attribute__((always_inline)) void
weigh(const void *layer, const float *inputs, size_t input_count, SimdFloat *sums, size_t width) {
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

/* An S from -1 to 1. */
static SimdFloat squashed(SimdFloat value) {
    return value / simd_sqrt(1 + value * value);
}

/* Nearly e to the power of `value`, which is at most 0. The clamp keeps denormal numbers away. */
static SimdFloat exponential(SimdFloat value) {
    SimdFloat root = 1 + simd_maximum(value, simd_splat(-16)) / 32;
    return simd_square(simd_square(simd_square(simd_square(simd_square(root)))));
}

static void share_out(SimdFloat scores[SHARE_COUNT / SIMD_LANES], float shares[SHARE_COUNT]) {
    SimdFloat most = scores[0];
    for (size_t i = 1; i < SHARE_COUNT / SIMD_LANES; i++) {
        most = simd_maximum(most, scores[i]);
    }
    SimdFloat total = {0};
    for (size_t i = 0; i < SHARE_COUNT / SIMD_LANES; i++) {
        scores[i] = exponential(scores[i] - simd_max_lane(most));
        total += scores[i];
    }
    for (size_t i = 0; i < SHARE_COUNT / SIMD_LANES; i++) {
        simd_store(&shares[i * SIMD_LANES], scores[i] / simd_sum(total));
    }
}

_Static_assert(SHARE_COUNT % SIMD_LANES == 0, "the shares fill whole vectors");

void rnn_step(const Weights *weights, const Cues *cues, Activity *activity) {
    SimdFloat sums[MOST_VECTORS];
    weigh(weights->features, (const float *)cues, CUE_COUNT, sums, FEATURE_COUNT);
    for (size_t i = 0; i < FEATURE_COUNT / SIMD_LANES; i++) {
        simd_store(&activity->inputs[i * SIMD_LANES], simd_positive(sums[i]));
    }
    memcpy(&activity->inputs[FEATURE_COUNT], activity->memory, sizeof activity->memory);
    weigh(weights->proposals, activity->inputs, FEATURE_COUNT + MEMORY_COUNT, sums, MEMORY_COUNT);
    for (size_t i = 0; i < MEMORY_COUNT / SIMD_LANES; i++) {
        simd_store(&activity->proposals[i * SIMD_LANES], squashed(sums[i]));
    }
    weigh(weights->gates, activity->inputs, FEATURE_COUNT + MEMORY_COUNT, sums, MEMORY_COUNT);
    for (size_t i = 0; i < MEMORY_COUNT / SIMD_LANES; i++) {
        SimdFloat gate = squashed(sums[i]);
        float *memory = &activity->memory[i * SIMD_LANES];
        simd_store(&activity->gates[i * SIMD_LANES], gate);
        simd_store(memory,
                   simd_mix(simd_load(memory), simd_load(&activity->proposals[i * SIMD_LANES]),
                            (1 + gate) / 2));
    }
    weigh(weights->shares, activity->memory, MEMORY_COUNT, sums, SHARE_COUNT);
    share_out(sums, activity->shares);
}
