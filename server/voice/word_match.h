/* Carries times from one division of a text into words to another. */
#pragma once

#include "server/voice/timing.h"

/* A timing for each of `words`, or none if `timed` does not have the same letters and digits.
 * Case, accents and all other characters are ignored. Words that divide one of `timed` share its
 * time by their letters. A word with no letters is placed where the last one ended. `timed` is in
 * order, and does not overlap. The caller clears the result. */
TimingList words_match(const TimingList *timed, const char *const *words, size_t count);
