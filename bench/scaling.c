#include "bench/scaling.h"

#include "bench/crowd.h"
#include "bench/gauge.h"
#include "bench/loads.h"

#include <err.h>
#include <string.h>

enum { USUAL_SIZE = 500, LARGE_SIZE = 10 * USUAL_SIZE, TRIALS = 2 };

typedef struct {
    double microseconds; /* to read, perform and play it */
    double stall;        /* the most of those in one step: a frame, or a message once it is read */
    double bytes;        /* the most heap in use between frames */
} Cost;

typedef struct {
    BmlCharacter *character;
    BmlPose pose;
    Cost cost;
    double heap_before;
} Trial;

/* Performs `message` if there is one, and plays the frame at `time`. */
static void step(Trial *trial, const BmlMessage *message, BmlTime time) {
    double start = gauge_microseconds();
    if (message) {
        bml_character_perform(trial->character, message, 0);
    }
    BmlProgress progress;
    while (bml_character_advance(trial->character, time, &progress)) {
    }
    bml_character_sample(trial->character, time, &trial->pose);
    double taken = gauge_microseconds() - start;
    trial->cost.microseconds += taken;
    trial->cost.stall = fmax(trial->cost.stall, taken);
}

static void weigh(Trial *trial) {
    trial->cost.bytes = fmax(trial->cost.bytes, gauge_heap_bytes() - trial->heap_before);
}

static void send(Trial *trial, const char *text) {
    double start = gauge_microseconds();
    BmlMessage *message = bml_message_parse(text, strlen(text));
    trial->cost.microseconds += gauge_microseconds() - start;
    if (!bml_message_is_valid(message)) {
        errx(EXIT_FAILURE, "not a valid message: %.100s", text);
    }
    step(trial, message, 0);
    bml_message_destroy(message);
}

static Cost play(const BmlRig *rig, const Load *load) {
    Trial trial = {.heap_before = gauge_heap_bytes()};
    trial.character = bml_character_create(rig, (BmlOptions){0});
    trial.pose.weights = memory_allocate_array((size_t)bml_rig_weight_count(rig), sizeof(float));
    ARRAY_FOREACH(text, load->texts) {
        send(&trial, *text);
    }
    for (int64_t frame = 0; frame == 0 || !bml_character_is_settled(trial.character); frame++) {
        step(&trial, NULL, frame * BML_SECOND / FRAMES_A_SECOND);
        if (frame < FRAMES_A_SECOND || frame % FRAMES_A_SECOND == 0) {
            weigh(&trial);
        }
    }
    bml_character_destroy(trial.character);
    free(trial.pose.weights);
    return trial.cost;
}

/* The work is the same each time, so the least of a few trials has the least noise. */
static Cost cost_of(const BmlRig *rig, const Load *load) {
    Cost least = play(rig, load);
    for (int trial = 1; trial < TRIALS; trial++) {
        Cost cost = play(rig, load);
        least.microseconds = fmin(least.microseconds, cost.microseconds);
        least.stall = fmin(least.stall, cost.stall);
    }
    return least;
}

typedef struct {
    const char *measure, *unit;
    double target;
    double value;
    char *load;
} Worst;

static void note(Worst *worst, double value, const Load *load, bool in_full) {
    if (in_full) {
        gauge_report(value, worst->unit, NO_TARGET, "%s: %s", worst->measure, load->name);
    }
    if (value > worst->value) {
        free(worst->load);
        worst->load = memory_copy_text(load->name);
        worst->value = value;
    }
}

void scaling_measure(const Repertoire *repertoire, bool in_full) {
    const double growth = (double)LARGE_SIZE / USUAL_SIZE;
    enum { TIME, MEMORY, STALL };
    Worst worsts[] = {
        [TIME] = {"Time for each, 5,000 against 500", "×", .target = LINEAR_TARGET},
        [MEMORY] = {"Memory for each, 5,000 against 500", "×", .target = LINEAR_TARGET},
        [STALL] = {"Slowest frame under 5,000", "µs", .target = NO_TARGET},
    };
    for (size_t index = 0;; index++) {
        Load loads[] = {load_create(index, USUAL_SIZE), load_create(index, LARGE_SIZE)};
        if (!loads[0].name) {
            break;
        }
        Cost usual = cost_of(repertoire->rig, &loads[0]);
        Cost large = cost_of(repertoire->rig, &loads[1]);
        note(&worsts[TIME], large.microseconds / usual.microseconds / growth, loads, in_full);
        note(&worsts[MEMORY], large.bytes / usual.bytes / growth, loads, in_full);
        note(&worsts[STALL], large.stall, loads, in_full);
        load_clear(&loads[0]);
        load_clear(&loads[1]);
    }
    for (Worst *worst = worsts; worst < worsts + COUNT_OF(worsts); worst++) {
        gauge_report(worst->value, worst->unit, worst->target, "%s, at worst (%s)", worst->measure,
                     worst->load);
        free(worst->load);
    }
}
