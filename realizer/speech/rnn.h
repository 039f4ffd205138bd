/* A small recurrent network: a dense ReLU layer, a gated recurrent layer and a softmax. From each
 * hop's features, it gives each viseme's weight at RNN_DELAY_HOPS before that hop's end. */
#pragma once

#include "bml/speech/phonemes.h"
#include "realizer/speech/features.h"

enum { RNN_DELAY_HOPS = 6 };
enum { DENSE_COUNT = 32, HIDDEN_COUNT = 32, OUTPUT_COUNT = VISEME_COUNT - VISEME_REST };

/* The unit of the stored weights, so that they can be written as whole numbers. */
#define WEIGHT_UNIT (1.0F / 256)

/* A layer has a row for each input, and a last row of biases. */
typedef struct {
    float dense[FEATURE_COUNT + 1][DENSE_COUNT];
    float candidates[DENSE_COUNT + HIDDEN_COUNT + 1][HIDDEN_COUNT];
    float gates[DENSE_COUNT + HIDDEN_COUNT + 1][HIDDEN_COUNT];
    float outputs[HIDDEN_COUNT + 1][OUTPUT_COUNT];
} RnnWeights;

extern const RnnWeights fitted_weights; /* written by scripts/fit-lipsync */

/* All the activations of one hop, which training needs too. Zero it before the first. */
typedef struct {
    float inputs[DENSE_COUNT + HIDDEN_COUNT]; /* the dense layer, then the last hidden state */
    float candidates[HIDDEN_COUNT];           /* -1..1 */
    float gates[HIDDEN_COUNT]; /* -1 keeps the hidden state, and 1 takes the candidate */
    float hidden[HIDDEN_COUNT];
    float outputs[OUTPUT_COUNT]; /* from VISEME_REST on; they add up to 1 */
} RnnState;

void rnn_step(const RnnWeights *weights, const AudioFeatures *features, RnnState *state);
