/* Fixed-point numbers as decimal text, for output where printf is too slow. */
#pragma once

#include <stdint.h>

#define LONGEST_WHOLE "9223372036854775807"

/* Writes count / one, where `one` is a power of ten, without trailing zeros and without a NUL.
 * Needs room for a sign, a point and LONGEST_WHOLE. Returns the end of what it wrote. */
char *write_fixed(char *out, int64_t count, int64_t one);
