/* Backpropagation through time, with AdamW (Loshchilov and Hutter, 2019). The loss is the shares'
 * cross-entropy, plus the squared error of the articulators that they give. */
#include "tests/lipsync/training.h"

#include "base/math/curves.h"
#include "realizer/speech/lipsync/lipsync.h"

enum {
    ROUNDS = 36000,
    WARMING_ROUNDS = 200,
    RUNS_IN_ROUND = 16,
    RUN_HOPS = 100,
    SETTLING_HOPS = 10
};
enum { WEIGHT_COUNT = sizeof(Weights) / sizeof(float), INPUT_COUNT = FEATURE_COUNT + MEMORY_COUNT };

static const float top_rate = 0.012F, decay = 0.04F;
static const float importance[] = {
    [MOUTH_JAW] = 80, [MOUTH_PUCKER] = 18, [MOUTH_FUNNEL] = 6, [MOUTH_SPREAD] = 18};

/* Given the slopes of the loss on a layer's sums, adds those on its weights, and on its inputs
 * unless `input_slopes` is NULL. */
static inline __attribute__((always_inline)) void
blame(const void *layer, void *layer_slopes, const float *inputs, float *input_slopes,
      size_t input_count, const float *restrict slopes, size_t width) {
    const float *rows = layer;
    float *restrict row_slopes = layer_slopes;
    for (size_t input = 0; input <= input_count; input++) {
        float value = input < input_count ? inputs[input] : 1;
        for (size_t i = 0; i < width; i += SIMD_LANES) {
            float *slope = &row_slopes[input * width + i];
            simd_store(slope, simd_load(slope) + value * simd_load(&slopes[i]));
        }
    }
    for (size_t input = 0; input_slopes && input < input_count; input++) {
        SimdFloat sum = {0};
        for (size_t i = 0; i < width; i += SIMD_LANES) {
            sum += simd_load(&rows[input * width + i]) * simd_load(&slopes[i]);
        }
        input_slopes[input] += WEIGHT_UNIT * simd_sum(sum);
    }
}

static void find_score_slopes(const LipSync *lipsync, const float *shares, const float *wanted,
                              float *slopes) {
    float pulls[SHARE_COUNT] = {0};
    float mean_pull = 0;
    for (size_t articulator = 0; articulator < COUNT_OF(importance); articulator++) {
        float error = 0;
        for (int i = 0; i < SHARE_COUNT; i++) {
            error += (shares[i] - wanted[i]) * lipsync->postures[i][articulator];
        }
        for (int i = 0; i < SHARE_COUNT; i++) {
            pulls[i] += importance[articulator] * error * lipsync->postures[i][articulator];
        }
    }
    for (int i = 0; i < SHARE_COUNT; i++) {
        mean_pull += shares[i] * pulls[i];
    }
    for (int i = 0; i < SHARE_COUNT; i++) {
        slopes[i] = shares[i] - wanted[i] + shares[i] * (pulls[i] - mean_pull);
    }
}

static float slope_of_squash(float squashed) {
    float room = maximum(1 - square(squashed), 0);
    return room * sqrtf(room);
}

/* Turns `memory_slopes` from those on this hop's memory into those on the last hop's. */
static void blame_hop(const Weights *weights, Weights *slopes, const Hop *hop,
                      const Activity *activity, float *memory_slopes) {
    float input_slopes[INPUT_COUNT] = {0};
    float proposal_slopes[MEMORY_COUNT];
    float gate_slopes[MEMORY_COUNT];
    for (int i = 0; i < MEMORY_COUNT; i++) {
        float taken = (1 + activity->gates[i]) / 2;
        float change = activity->proposals[i] - activity->inputs[FEATURE_COUNT + i];
        proposal_slopes[i] = memory_slopes[i] * taken * slope_of_squash(activity->proposals[i]);
        gate_slopes[i] = memory_slopes[i] * change / 2 * slope_of_squash(activity->gates[i]);
        input_slopes[FEATURE_COUNT + i] = memory_slopes[i] * (1 - taken);
    }
    blame(weights->proposals, slopes->proposals, activity->inputs, input_slopes, INPUT_COUNT,
          proposal_slopes, MEMORY_COUNT);
    blame(weights->gates, slopes->gates, activity->inputs, input_slopes, INPUT_COUNT, gate_slopes,
          MEMORY_COUNT);
    for (int i = 0; i < FEATURE_COUNT; i++) {
        input_slopes[i] = activity->inputs[i] > 0 ? input_slopes[i] : 0;
    }
    blame(weights->features, slopes->features, (const float *)&hop->cues, NULL, CUE_COUNT,
          input_slopes, FEATURE_COUNT);
    memcpy(memory_slopes, &input_slopes[FEATURE_COUNT], MEMORY_COUNT * sizeof(float));
}

static void learn_run(const Weights *weights, Weights *slopes, const LipSync *lipsync,
                      const Hop *hops) {
    Activity activities[RUN_HOPS];
    for (int i = 0; i < RUN_HOPS; i++) {
        activities[i] = i == 0 || hops[i].is_first ? (Activity){0} : activities[i - 1];
        rnn_step(weights, &hops[i].cues, &activities[i]);
    }
    float memory_slopes[MEMORY_COUNT] = {0};
    for (int i = RUN_HOPS - 1; i >= 0; i--) {
        if (i >= SETTLING_HOPS) {
            float score_slopes[SHARE_COUNT];
            find_score_slopes(lipsync, activities[i].shares, hops[i].shares, score_slopes);
            blame(weights->shares, slopes->shares, activities[i].memory, memory_slopes,
                  MEMORY_COUNT, score_slopes, SHARE_COUNT);
        }
        blame_hop(weights, slopes, &hops[i], &activities[i], memory_slopes);
        if (hops[i].is_first) {
            memset(memory_slopes, 0, sizeof memory_slopes);
        }
    }
}

void train(Weights *weights, const Hops *hops, Dice *dice) {
    float *values = (float *)weights;
    for (int i = 0; i < WEIGHT_COUNT; i++) {
        values[i] = dice_between(dice, -0.15F, 0.15F) / WEIGHT_UNIT;
    }
    LipSync lipsync; /* for its postures */
    lipsync_init(&lipsync, 8000);
    float means[WEIGHT_COUNT] = {0};
    float mean_squares[WEIGHT_COUNT] = {0};
    for (int round = 0; round < ROUNDS; round++) {
        Weights slopes = {0};
        for (int run = 0; run < RUNS_IN_ROUND; run++) {
            learn_run(weights, &slopes, &lipsync,
                      &hops->items[dice_below(dice, hops->count - RUN_HOPS)]);
        }
        float rate = top_rate * minimum((float)round / WARMING_ROUNDS, 1 - (float)round / ROUNDS);
        for (int i = 0; i < WEIGHT_COUNT; i++) {
            float slope = ((const float *)&slopes)[i];
            means[i] = mix(means[i], slope, 0.1F);
            mean_squares[i] = mix(mean_squares[i], square(slope), 0.01F);
            values[i] -= rate * (means[i] / (sqrtf(mean_squares[i]) + 1e-3F) / WEIGHT_UNIT +
                                 decay * values[i]);
        }
    }
}
