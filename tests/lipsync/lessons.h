/* What the network learns from: synthetic speech, made as varied as real recordings are. */
#pragma once

#include "realizer/speech/lipsync/rnn.h"
#include "tests/lipsync/dice.h"
#include "tests/lipsync/voices.h"

typedef struct {
    Cues cues;
    float shares[SHARE_COUNT]; /* what the timed path shows */
    bool is_first;             /* of a recording */
} Hop;

typedef ARRAY(Hop) Hops;

/* Adds one recording of the take, each time with another speaker's size, microphone and room. */
void lessons_add(Hops *hops, const Take *take, Dice *dice);
