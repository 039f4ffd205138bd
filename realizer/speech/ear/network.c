#include "realizer/speech/ear/network.h"

enum { MOST_WIDES = 8 };
_Static_assert(FEATURE_COUNT <= MOST_WIDES * SLOTS && MEMORY_COUNT <= MOST_WIDES * SLOTS,
               "a layer's sums have room");

/* Inlined, so that the counts are constants and the sums stay in registers. */
static inline __attribute__((always_inline)) void
weigh(const void *layer, const float *inputs, size_t input_count, Wide *sums, size_t width) {
    const float *rows = layer;
    for (size_t i = 0; i < width / SLOTS; i++) {
        sums[i] = wide_load(&rows[input_count * width + i * SLOTS]);
    }
    for (size_t input = 0; input < input_count; input++) {
        for (size_t i = 0; i < width / SLOTS; i++) {
            sums[i] += inputs[input] * wide_load(&rows[input * width + i * SLOTS]);
        }
    }
    for (size_t i = 0; i < width / SLOTS; i++) {
        sums[i] *= WEIGHT_UNIT;
    }
}

/* An S from -1 to 1. */
static Wide squashed(Wide value) {
    return value / wide_root(1 + value * value);
}

/* Nearly e to the power of `value`, which is at most 0. The clamp keeps denormal numbers away. */
static Wide exponential(Wide value) {
    Wide root = 1 + wide_maximum(value, wide(-16)) / 32;
    return wide_square(wide_square(wide_square(wide_square(wide_square(root)))));
}

static void share_out(Wide scores[SHARE_COUNT / SLOTS], float shares[SHARE_COUNT]) {
    Wide most = scores[0];
    for (size_t i = 1; i < SHARE_COUNT / SLOTS; i++) {
        most = wide_maximum(most, scores[i]);
    }
    Wide total = {0};
    for (size_t i = 0; i < SHARE_COUNT / SLOTS; i++) {
        scores[i] = exponential(scores[i] - wide_most(most));
        total += scores[i];
    }
    for (size_t i = 0; i < SHARE_COUNT / SLOTS; i++) {
        wide_store(&shares[i * SLOTS], scores[i] / wide_sum(total));
    }
}

_Static_assert(SHARE_COUNT % SLOTS == 0, "the shares fill whole vectors");

void network_step(const Weights *weights, const Cues *cues, Activity *activity) {
    Wide sums[MOST_WIDES];
    weigh(weights->features, (const float *)cues, CUE_COUNT, sums, FEATURE_COUNT);
    for (size_t i = 0; i < FEATURE_COUNT / SLOTS; i++) {
        wide_store(&activity->inputs[i * SLOTS], wide_positive(sums[i]));
    }
    memcpy(&activity->inputs[FEATURE_COUNT], activity->memory, sizeof activity->memory);
    weigh(weights->proposals, activity->inputs, FEATURE_COUNT + MEMORY_COUNT, sums, MEMORY_COUNT);
    for (size_t i = 0; i < MEMORY_COUNT / SLOTS; i++) {
        wide_store(&activity->proposals[i * SLOTS], squashed(sums[i]));
    }
    weigh(weights->gates, activity->inputs, FEATURE_COUNT + MEMORY_COUNT, sums, MEMORY_COUNT);
    for (size_t i = 0; i < MEMORY_COUNT / SLOTS; i++) {
        Wide gate = squashed(sums[i]);
        float *memory = &activity->memory[i * SLOTS];
        wide_store(&activity->gates[i * SLOTS], gate);
        wide_store(memory, wide_mix(wide_load(memory), wide_load(&activity->proposals[i * SLOTS]),
                                    (1 + gate) / 2));
    }
    weigh(weights->shares, activity->memory, MEMORY_COUNT, sums, SHARE_COUNT);
    share_out(sums, activity->shares);
}
