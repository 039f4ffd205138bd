/* PocketSphinx's acoustic model of American English: hidden Markov models of triphones, whose
 * states (senones) mix the Gaussians of their base phone's codebook. The library scores it only
 * inside its own searches, and the one that gives phones' times is not public. */
#pragma once

#include "server/voice/alignment/cepstra.h"

enum { HMM_STATES = 3 };

typedef enum { WORD_INSIDE, WORD_BEGIN, WORD_END, WORD_SINGLE, WORD_POSITIONS } WordPosition;

/* Probabilities are natural logarithms, here and below. */
typedef struct {
    int phone;
    uint16_t senones[HMM_STATES];
    float stay[HMM_STATES], leave[HMM_STATES];
} Hmm;

typedef struct AcousticModel AcousticModel;

/* NULL if the folder does not hold that model. */
AcousticModel *model_load(const char *folder);
void model_destroy(AcousticModel *model);

/* The number of a phone in ARPABET, or of "SIL"; or NONE. A stress digit is ignored. */
int model_phone(const AcousticModel *model, const char *name);

/* The phone between those two, or the nearest to it that the model has. */
Hmm model_triphone(const AcousticModel *model, int left, int phone, int right,
                   WordPosition position);

void model_set_frame(AcousticModel *model, const FeatureFrame *frame);

/* How well a state fits the frame that was set, relative to the best state of any phone without
 * its context. So a right phone scores about 0, whatever the voice. */
float model_score(AcousticModel *model, const Hmm *hmm, int state);
