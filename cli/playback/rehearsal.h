/* Some faults show only when a block meets a character: a reference to another block, a target that
 * was never placed, a timing that cannot be kept. */
#pragma once

#include "cli/playback/input.h"

/* Plays the input, unseen, and adds what comes of that to each message's issues. */
void rehearse(Input *input, const TargetTable *targets);
