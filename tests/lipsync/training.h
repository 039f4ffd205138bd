/* Gradient descent on the network's weights. */
#pragma once

#include "tests/lipsync/lessons.h"

void train(Weights *weights, const Hops *hops, Dice *dice);
