/* A recurrent network: a dense ReLU layer, two LSTM layers, a dense logistic layer and a low-pass
 * filter. From each hop's features, it estimates the mouth's pose at RNN_HOPS_AHEAD before that
 * hop's end. training/lipsync/network.py is the same network in floating point. */
#pragma once

#include "realizer/speech/features.h"
#include "realizer/speech/viseme_curves.h"

enum { RNN_HOPS_AHEAD = 7, RNN_WIDTH = 80, LSTM_COUNT = 2 };
enum { OUTPUT_COUNT = (ARTICULATOR_COUNT + SIMD_LANES - 1) / SIMD_LANES * SIMD_LANES };

typedef enum { GATE_INPUT, GATE_FORGET, GATE_CANDIDATE, GATE_OUTPUT, GATE_COUNT } Gate;

/* Weights and biases count in 1 / WEIGHT_ONE. No weight exceeds LARGEST_WEIGHT, so that sums fit in
 * 32 bits, and the ReLU is clamped at LARGEST_ACTIVATION. */
enum { WEIGHT_ONE = 128, LARGEST_WEIGHT = 4 * WEIGHT_ONE, LARGEST_ACTIVATION = 8 };

/* A row of weights for each output. */
#define RNN_LAYER(inputs, outputs)                                                                 \
    struct {                                                                                       \
        _Alignas(SimdFloat) int16_t weights[(inputs) * (outputs)];                                 \
        float biases[outputs];                                                                     \
    }

typedef struct {
    RNN_LAYER(FEATURE_COUNT, RNN_WIDTH) input;
    /* Each reads the layer below, and then its own last output. Its outputs are gate by gate. */
    RNN_LAYER(2 * RNN_WIDTH, GATE_COUNT *RNN_WIDTH) lstms[LSTM_COUNT];
    RNN_LAYER(RNN_WIDTH, OUTPUT_COUNT) output;
} RnnWeights;

extern const RnnWeights fitted_weights; /* written by scripts/fit-lipsync */

/* Zero it before the first hop. */
typedef struct {
    _Alignas(SimdFloat) int16_t activations[(1 + LSTM_COUNT) * RNN_WIDTH]; /* layer by layer */
    float cells[LSTM_COUNT][RNN_WIDTH];
    /* The expected value of each Articulator. MOUTH_ACTIVE is how likely the sound is speech. */
    float pose[OUTPUT_COUNT];
} RnnState;

void rnn_step(const RnnWeights *weights, const AudioFeatures *features, RnnState *state);
