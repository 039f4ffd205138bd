/* The products are of 16-bit integers, of which SSE2 and NEON multiply and add eight at once. */
#include "realizer/speech/rnn.h"

enum { ACTIVATION_ONE = 2048, MOST_INPUTS = 2 * RNN_WIDTH };
enum { WIDTH_VECTORS = RNN_WIDTH / SIMD_LANES };

_Static_assert((int)FEATURE_COUNT <= (int)MOST_INPUTS &&
                   INT32_MAX / MOST_INPUTS / LARGEST_WEIGHT >= LARGEST_ACTIVATION * ACTIVATION_ONE,
               "a layer's sums cannot overflow");

static void quantize(const SimdFloat *values, size_t count, int16_t *activations) {
    for (size_t i = 0; i < count; i++) {
        activations[i] = (int16_t)(((const float *)values)[i] * ACTIVATION_ONE);
    }
}

/* Inlined, so that the counts are constants and the inner loop is vectorized without a
 * remainder. */
static inline __attribute__((always_inline)) void
linear_layer(const int16_t *weights, const float *biases, const int16_t *inputs, size_t input_count,
             SimdFloat *outputs, size_t output_count) {
    for (size_t row = 0; row < output_count; row += SIMD_LANES) {
        int32_t sums[SIMD_LANES] = {0};
        for (size_t i = 0; i < input_count; i++) {
            for (size_t lane = 0; lane < SIMD_LANES; lane++) {
                sums[lane] += weights[(row + lane) * input_count + i] * inputs[i];
            }
        }
        SimdFloat products =
            __builtin_convertvector((SimdMask){sums[0], sums[1], sums[2], sums[3]}, SimdFloat);
        outputs[row / SIMD_LANES] =
            (products / ACTIVATION_ONE + simd_load(&biases[row])) / WEIGHT_ONE;
    }
}

/* A Padé approximant, within 0.0003. It is clamped just before it would reach 1. */
static SimdFloat tanh_of(SimdFloat value) {
    value = simd_clamp(value, -4.9F, 4.9F);
    SimdFloat squared = value * value;
    return value * (135135 + squared * (17325 + squared * (378 + squared))) /
           (135135 + squared * (62370 + squared * (3150 + squared * 28)));
}

static SimdFloat logistic(SimdFloat value) {
    return (1 + tanh_of(value / 2)) / 2;
}

static void input_layer(const RnnWeights *weights, const AudioFeatures *features, RnnState *state) {
    int16_t inputs[FEATURE_COUNT];
    quantize((const SimdFloat *)features, FEATURE_COUNT, inputs);
    SimdFloat outputs[WIDTH_VECTORS];
    linear_layer(weights->input.weights, weights->input.biases, inputs, FEATURE_COUNT, outputs,
                 RNN_WIDTH);
    for (size_t i = 0; i < WIDTH_VECTORS; i++) {
        outputs[i] = simd_clamp(outputs[i], 0, LARGEST_ACTIVATION);
    }
    quantize(outputs, RNN_WIDTH, state->activations);
}

static void lstm_layer(const RnnWeights *weights, size_t layer, RnnState *state) {
    int16_t *inputs = &state->activations[layer * RNN_WIDTH];
    SimdFloat gates[GATE_COUNT * WIDTH_VECTORS];
    linear_layer(weights->lstms[layer].weights, weights->lstms[layer].biases, inputs, MOST_INPUTS,
                 gates, COUNT_OF(weights->lstms[layer].biases));
    SimdFloat outputs[WIDTH_VECTORS];
    for (size_t i = 0; i < WIDTH_VECTORS; i++) {
        float *cells = &state->cells[layer][i * SIMD_LANES];
        SimdFloat cell =
            logistic(gates[i + (size_t)GATE_FORGET * WIDTH_VECTORS]) * simd_load(cells) +
            logistic(gates[i + (size_t)GATE_INPUT * WIDTH_VECTORS]) *
                tanh_of(gates[i + (size_t)GATE_CANDIDATE * WIDTH_VECTORS]);
        simd_store(cells, cell);
        outputs[i] = logistic(gates[i + (size_t)GATE_OUTPUT * WIDTH_VECTORS]) * tanh_of(cell);
    }
    quantize(outputs, RNN_WIDTH, inputs + RNN_WIDTH);
}

static void output_layer(const RnnWeights *weights, RnnState *state) {
    SimdFloat outputs[OUTPUT_COUNT / SIMD_LANES];
    linear_layer(weights->output.weights, weights->output.biases,
                 &state->activations[(size_t)LSTM_COUNT * RNN_WIDTH], RNN_WIDTH, outputs,
                 OUTPUT_COUNT);
    for (size_t i = 0; i < COUNT_OF(outputs); i++) {
        float *pose = &state->pose[i * SIMD_LANES];
        simd_store(pose, (simd_load(pose) + logistic(outputs[i])) / 2);
    }
}

void rnn_step(const RnnWeights *weights, const AudioFeatures *features, RnnState *state) {
    input_layer(weights, features, state);
    for (size_t layer = 0; layer < LSTM_COUNT; layer++) {
        lstm_layer(weights, layer, state);
    }
    output_layer(weights, state);
}
