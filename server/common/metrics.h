/* The process's counters and gauges, and their text for Prometheus. Any thread may use them. */
#pragma once

#include "server/common/limits.h"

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

void metric_add(Metric metric, int64_t amount);
int64_t metric_read(Metric metric);
void metrics_note_refusal(Limit limit);

/* Adds to the histogram of how long after its deadline a character ran. */
void metrics_note_lateness(BmlTime lateness);

/* In Prometheus's text format, 0.0.4. The caller frees it. */
char *metrics_print(void);
