/* Scalar curves that can be evaluated at any instant, and spans of time. */
#pragma once

#include "base/clock.h"

#include <assert.h>

/* One instruction each, where fminf and fmaxf are calls. A NaN in `a` gives `b`. */
static inline float minimum(float a, float b) {
    return a < b ? a : b;
}

static inline float maximum(float a, float b) {
    return a > b ? a : b;
}

static inline float clamp(float value, float low, float high) {
    return minimum(maximum(value, low), high);
}

static inline float mix(float from, float to, float fraction) {
    return from + (to - from) * fraction;
}

static inline float square(float value) {
    return value * value;
}

/* 0 up to `from`, 1 beyond `to`, and a cubic ease between them. */
static inline float smooth_step(float from, float to, float value) {
    float u = clamp((value - from) / (to - from), 0, 1);
    return u * u * (3 - 2 * u);
}

/* The fraction of a move that is done at fraction `u` (0..1) of its time. Its speed is bell-shaped,
 * like that of a human reach (Flash and Hogan, 1985). */
static inline float minimum_jerk(float u) {
    assert(u >= 0 && u <= 1);
    return u * u * u * (10 + u * (6 * u - 15));
}

/* The top speed of minimum_jerk over its mean speed. */
#define MINIMUM_JERK_PEAK 1.875F

/* Leaves `value` unchanged within ±`knee`, and compresses the rest so that it stays within
 * ±`limit`. */
static inline float soft_limit(float value, float knee, float limit) {
    float excess = fabsf(value) - knee;
    float room = limit - knee;
    return excess <= 0 ? value : copysignf(knee + room * excess / (room + excess), value);
}

typedef struct {
    BmlTime start; /* BML_NEVER for a span that has not been scheduled */
    BmlTime duration;
} Span;

#define UNSCHEDULED ((Span){BML_NEVER, 0})

static inline BmlTime span_end(Span span) {
    return span.start + span.duration;
}

/* 0 before the span, 1 after it, and linear within. */
static inline float span_fraction(Span span, BmlTime time) {
    if (time < span.start) {
        return 0;
    }
    return time >= span_end(span) ? 1 : (float)(time - span.start) / (float)span.duration;
}

/* When `time` would come if everything after `now` took `factor` times as long. */
static inline BmlTime time_slowed(BmlTime time, BmlTime now, double factor) {
    return time > now && time != BML_NEVER ? now + time_scaled(time - now, factor) : time;
}

/* Stretches the span about `now` by `factor`, so that the fraction done at `now` is unchanged. */
static inline Span span_slowed(Span span, BmlTime now, double factor) {
    assert(factor > 0);
    if (span.start == BML_NEVER || span_end(span) <= now) {
        return span;
    }
    return (Span){now + time_scaled(span.start - now, factor), time_scaled(span.duration, factor)};
}

static inline float span_ease(Span span, BmlTime time) {
    return minimum_jerk(span_fraction(span, time));
}

static inline float span_smooth_step(Span span, BmlTime time) {
    return smooth_step(0, 1, span_fraction(span, time));
}
