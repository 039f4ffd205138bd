#include "server/common/metrics.h"

#include "base/clock.h"
#include "base/memory.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <time.h>
#include <uv.h>

typedef struct {
    const char *name, *type, *help;
} Family;

// clang-format off
static const Family families[METRIC_COUNT] = {
    [METRIC_CONNECTIONS] =          {"bmld_connections", "gauge", "WebSockets, and POSTs that await their answer."},
    [METRIC_SUBSCRIBERS] =          {"bmld_subscribers", "gauge", "Connections that have subscribed."},
    [METRIC_CHARACTERS] =           {"bmld_characters", "gauge", "Characters."},
    [METRIC_HELD_BYTES] =           {"bmld_held_bytes", "gauge", "Messages, queues and unread replies, towards --max-memory-bytes."},
    [METRIC_CHARACTERS_RECLAIMED] = {"bmld_characters_reclaimed_total", "counter", "Unused characters that were forgotten."},
    [METRIC_SLOWED_TURNS] =         {"bmld_slowed_turns_total", "counter", "Times that an overload has set a character's clock back."},
    [METRIC_MESSAGES] =             {"bmld_messages_total", "counter", "Messages received."},
    [METRIC_ERRORS] =               {"bmld_errors_total", "counter", "Messages that got an error."},
    [METRIC_DENIALS] =              {"bmld_denials_total", "counter", "Requests turned away for their Host, Origin or token."},
    [METRIC_FRAMES_SENT] =          {"bmld_frames_sent_total", "counter", "Frames written to sockets."},
    [METRIC_FRAMES_SKIPPED] =       {"bmld_frames_skipped_total", "counter", "Frames left out because the daemon or a reader was behind."},
    [METRIC_BYTES_SENT] =           {"bmld_sent_bytes_total", "counter", "Frames and replies written to sockets."},
    [METRIC_RECORDING_FAILURES] =   {"bmld_recording_failures_total", "counter", "Writes that failed, and so ended the recording."},
    [METRIC_SENTENCES] =            {"bmld_sentences_total", "counter", "Sentences and clauses that the voices have made."},
    [METRIC_VOICE_FAILURES] =       {"bmld_voice_failures_total", "counter", "Requests for speech or alignment that failed."},
};

static const Family refusals = {"bmld_refusals_total", "counter", "Refusals, by the limit that was passed."};
static const Family lateness = {"bmld_lateness_seconds", "histogram", "How long after a frame or an event was due it was handled."};
static const Family processor = {"process_cpu_seconds_total", "counter", "User and system time."};
static const Family memory = {"process_resident_memory_bytes", "gauge", "Resident memory."};

static const BmlTime lateness_bounds[] = {
    MILLISECONDS(1), MILLISECONDS(2), MILLISECONDS(5), MILLISECONDS(10), MILLISECONDS(20),
    MILLISECONDS(50), MILLISECONDS(200), BML_NEVER,
};
// clang-format on

static _Atomic int64_t values[METRIC_COUNT], refusal_counts[LIMIT_COUNT];
static _Atomic int64_t lateness_counts[COUNT_OF(lateness_bounds)], lateness_sum;

void metric_add(Metric metric, int64_t amount) {
    atomic_fetch_add_explicit(&values[metric], amount, memory_order_relaxed);
}

int64_t metric_read(Metric metric) {
    return atomic_load_explicit(&values[metric], memory_order_relaxed);
}

void metrics_note_refusal(Limit limit) {
    refusal_counts[limit]++;
}

void metrics_note_lateness(BmlTime late) {
    int bucket = 0;
    while (late > lateness_bounds[bucket]) {
        bucket++;
    }
    atomic_fetch_add_explicit(&lateness_counts[bucket], 1, memory_order_relaxed);
    atomic_fetch_add_explicit(&lateness_sum, late, memory_order_relaxed);
}

static void print_header(FILE *out, Family family) {
    fprintf(out, "# HELP %s %s\n# TYPE %s %s\n", family.name, family.help, family.name,
            family.type);
}

static void print_single(FILE *out, Family family, double value) {
    print_header(out, family);
    fprintf(out, "%s %.15g\n", family.name, value);
}

static void print_lateness(FILE *out) {
    print_header(out, lateness);
    int64_t count = 0;
    for (size_t bucket = 0; bucket < COUNT_OF(lateness_bounds); bucket++) {
        BmlTime bound = lateness_bounds[bucket];
        count += lateness_counts[bucket];
        fprintf(out, bound == BML_NEVER ? "%s_bucket{le=\"+Inf\"}" : "%s_bucket{le=\"%g\"}",
                lateness.name, time_to_seconds(bound));
        fprintf(out, " %" PRId64 "\n", count);
    }
    fprintf(out, "%s_sum %.6f\n%s_count %" PRId64 "\n", lateness.name,
            time_to_seconds(lateness_sum), lateness.name, count);
}

char *metrics_print(void) {
    TextStream stream;
    FILE *out = text_stream_open(&stream);
    for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
        print_single(out, families[metric], (double)metric_read(metric));
    }
    print_header(out, refusals);
    for (Limit limit = 0; limit <= LIMIT_CONNECTIONS; limit++) {
        fprintf(out, "%s{limit=\"%s\"} %" PRId64 "\n", refusals.name, limit_rows[limit].flag,
                (int64_t)refusal_counts[limit]);
    }
    print_lateness(out);
    size_t resident = 0;
    uv_resident_set_memory(&resident);
    print_single(out, processor, (double)clock() / CLOCKS_PER_SEC);
    print_single(out, memory, (double)resident);
    return text_stream_close(&stream);
}
