/* Words' times from the sound's loudness alone, for when they cannot be aligned. */
#pragma once

#include "server/voice/timing.h"

/* Spreads the words over the speech in the sound, by their lengths, and returns how many it timed.
 * If `may_stop_early`, they go at a usual pace, and those that do not fit are not timed. */
size_t estimate_times(Sound sound, Timing *words, size_t count, bool may_stop_early);
