/* A small recurrent network, from the cues of each hop to the share of each viseme in the mouth's
 * posture RNN_DELAY_HOPS before that hop's end. */
#pragma once

#include "bml/speech/phonemes.h"
#include "realizer/speech/lipsync/cues.h"

enum { RNN_DELAY_HOPS = 6 };
enum { FEATURE_COUNT = 32, MEMORY_COUNT = 32, SHARE_COUNT = VISEME_COUNT - VISEME_REST };

/* Weights count in these, so that the fitted ones can be written as whole numbers. */
#define WEIGHT_UNIT (1.0F / 256)

/* A layer has a row for each input, and a last row of biases. */
typedef struct {
    float features[CUE_COUNT + 1][FEATURE_COUNT];
    float proposals[FEATURE_COUNT + MEMORY_COUNT + 1][MEMORY_COUNT];
    float gates[FEATURE_COUNT + MEMORY_COUNT + 1][MEMORY_COUNT];
    float shares[MEMORY_COUNT + 1][SHARE_COUNT];
} Weights;

extern const Weights fitted_weights; /* written by scripts/fit-ear */

/* Everything that a hop works out. It is zeroed before the first. */
typedef struct {
    float inputs[FEATURE_COUNT + MEMORY_COUNT]; /* the features, then the last hop's memory */
    float proposals[MEMORY_COUNT];              /* -1..1 */
    float gates[MEMORY_COUNT];                  /* -1 keeps the memory, and 1 takes the proposal */
    float memory[MEMORY_COUNT];
    float shares[SHARE_COUNT]; /* from VISEME_REST on; they add up to 1 */
} Activity;

void rnn_step(const Weights *weights, const Cues *cues, Activity *activity);
