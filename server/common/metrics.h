/* Counters and gauges that any thread may update, and their text for Prometheus. */
#pragma once

#include "server/common/limits.h"

#include <stdatomic.h>

typedef enum {
    METRIC_CONNECTIONS,
    METRIC_SUBSCRIBERS,
    METRIC_CHARACTERS,
    METRIC_HELD_BYTES,
    METRIC_CHARACTERS_RECLAIMED,
    METRIC_SLOWED_TURNS,
    METRIC_MESSAGES,
    METRIC_ERRORS,
    METRIC_DENIALS,
    METRIC_FRAMES_SENT,
    METRIC_FRAMES_SKIPPED,
    METRIC_BYTES_SENT,
    METRIC_RECORDING_FAILURES,
    METRIC_SENTENCES,
    METRIC_VOICE_FAILURES,
    METRIC_COUNT,
} Metric;

enum { LATENESS_BUCKETS = 8 };

/* Zeroed at first. */
typedef struct {
    _Atomic int64_t values[METRIC_COUNT];
    _Atomic int64_t refusals[LIMIT_COUNT];
    _Atomic int64_t lateness_counts[LATENESS_BUCKETS];
    _Atomic BmlTime lateness_sum;
    _Atomic BmlTime heartbeat; /* the uptime at which the engine thread last ran */
} Metrics;

static inline void metric_add(Metrics *metrics, Metric metric, int64_t amount) {
    atomic_fetch_add_explicit(&metrics->values[metric], amount, memory_order_relaxed);
}

static inline int64_t metric_read(const Metrics *metrics, Metric metric) {
    return atomic_load_explicit(&metrics->values[metric], memory_order_relaxed);
}

/* Adds to the histogram of how long after its deadline a character ran. */
void metrics_note_lateness(Metrics *metrics, BmlTime lateness);

/* In Prometheus's text format, 0.0.4. The caller frees it. */
char *metrics_print(const Metrics *metrics);
