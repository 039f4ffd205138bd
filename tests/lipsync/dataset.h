/* The training set: synthetic speech, augmented to vary as real recordings do. */
#pragma once

#include "realizer/speech/rnn.h"
#include "tests/lipsync/voices.h"

/* One hop. */
typedef struct {
    AudioFeatures features;
    float outputs[OUTPUT_COUNT]; /* the target: the visemes that the phonemes give */
    bool is_first;               /* the first hop of an utterance */
} Example;

typedef ARRAY(Example) Dataset;

/* The caller frees the items. */
Dataset dataset_make(Rng *rng);
