/* A score as gesture behaviours. They name the RIGHT and LEFT hands and are mirrored already, so
 * they neither need a `config` nor depend on one. */
#pragma once

#include "bml/sigml/score/score.h"
#include "bml/xml/lowering.h"

/* Adds a behaviour for each step, in order of time. All have been released. */
void gestures_write(Lowering *lowering, const Score *score);
