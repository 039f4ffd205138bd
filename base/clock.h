/* Arithmetic on BmlTime. Only differences are ever turned into floats, so precision does not
 * depend on how long a clock has run. */
#pragma once

#include "libbml.h"

#include <assert.h>
#include <math.h>

#define MILLISECONDS(count) ((count)*BML_MILLISECOND)

static inline BmlTime time_from_seconds(double seconds) {
    assert(isfinite(seconds));
    return llround(seconds * (double)BML_SECOND);
}

static inline double time_to_seconds(BmlTime time) {
    return (double)time / (double)BML_SECOND;
}

static inline BmlTime time_scaled(BmlTime duration, double factor) {
    assert(isfinite(factor) && duration != BML_NEVER);
    return llround((double)duration * factor);
}

/* Both round to the nearest. `time` is not negative. */
static inline BmlTime duration_of_samples(size_t count, int sample_rate) {
    return ((BmlTime)count * BML_SECOND + sample_rate / 2) / sample_rate;
}

static inline size_t samples_in(BmlTime time, int sample_rate) {
    assert(time >= 0 && sample_rate > 0);
    return (size_t)((time * sample_rate + BML_SECOND / 2) / BML_SECOND);
}

static inline BmlTime earlier(BmlTime a, BmlTime b) {
    return a < b ? a : b;
}

static inline BmlTime later(BmlTime a, BmlTime b) {
    return a > b ? a : b;
}
