#include "bench/scaling.h"

#include "bench/crowd.h"
#include "bench/loads.h"
#include "bench/measure.h"

#include <err.h>
#include <string.h>

enum { SMALL_SIZE = 500, LARGE_SIZE = 10 * SMALL_SIZE, TRIALS = 2 };

typedef struct {
    double microseconds; /* to read, perform and play it */
    double longest_step; /* microseconds of the slowest frame, or the slowest parsed message */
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
    double start = cpu_microseconds();
    if (message) {
        bml_character_perform(trial->character, message, 0);
    }
    BmlProgress progress;
    while (bml_character_advance(trial->character, time, &progress)) {
    }
    bml_character_sample(trial->character, time, &trial->pose);
    double taken = cpu_microseconds() - start;
    trial->cost.microseconds += taken;
    trial->cost.longest_step = fmax(trial->cost.longest_step, taken);
}

static void note_heap(Trial *trial) {
    trial->cost.bytes = fmax(trial->cost.bytes, heap_bytes() - trial->heap_before);
}

static void send(Trial *trial, const char *text) {
    double start = cpu_microseconds();
    BmlMessage *message = bml_message_parse(text, strlen(text));
    trial->cost.microseconds += cpu_microseconds() - start;
    if (!bml_message_is_valid(message)) {
        errx(EXIT_FAILURE, "not a valid message: %.100s", text);
    }
    step(trial, message, 0);
    bml_message_destroy(message);
}

static Cost play(const BmlRig *rig, const Load *load) {
    Trial trial = {.heap_before = heap_bytes()};
    trial.character = bml_character_create(rig, (BmlOptions){0});
    trial.pose.weights = memory_allocate_array((size_t)bml_rig_weight_count(rig), sizeof(float));
    ARRAY_FOREACH(text, load->texts) {
        send(&trial, *text);
    }
    for (int64_t frame = 0; frame == 0 || !bml_character_is_settled(trial.character); frame++) {
        step(&trial, NULL, frame * BML_SECOND / FRAMES_A_SECOND);
        if (frame < FRAMES_A_SECOND || frame % FRAMES_A_SECOND == 0) {
            note_heap(&trial);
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
        least.longest_step = fmin(least.longest_step, cost.longest_step);
    }
    return least;
}

typedef struct {
    const char *measure, *unit;
    double target;
    double value;
    char *load;
} Worst;

static void note_worst(Worst *worst, double value, const Load *load, bool reports_each) {
    if (reports_each) {
        print_figure(value, worst->unit, NO_TARGET, "%s: %s", worst->measure, load->name);
    }
    if (value > worst->value) {
        free(worst->load);
        worst->load = memory_copy_text(load->name);
        worst->value = value;
    }
}

void scaling_measure(const Workload *workload, bool reports_each) {
    const double growth = (double)LARGE_SIZE / SMALL_SIZE;
    enum { TIME, MEMORY, LONGEST_STEP };
    Worst worsts[] = {
        [TIME] = {"Time for each, 5,000 against 500", "×", .target = LINEAR_TARGET},
        [MEMORY] = {"Memory for each, 5,000 against 500", "×", .target = LINEAR_TARGET},
        [LONGEST_STEP] = {"Slowest frame under 5,000", "µs", .target = NO_TARGET},
    };
    for (size_t index = 0;; index++) {
        Load loads[] = {load_create(index, SMALL_SIZE), load_create(index, LARGE_SIZE)};
        if (!loads[0].name) {
            break;
        }
        Cost small = cost_of(workload->rig, &loads[0]);
        Cost large = cost_of(workload->rig, &loads[1]);
        note_worst(&worsts[TIME], large.microseconds / small.microseconds / growth, loads,
                   reports_each);
        note_worst(&worsts[MEMORY], large.bytes / small.bytes / growth, loads, reports_each);
        note_worst(&worsts[LONGEST_STEP], large.longest_step, loads, reports_each);
        load_clear(&loads[0]);
        load_clear(&loads[1]);
    }
    for (Worst *worst = worsts; worst < worsts + COUNT_OF(worsts); worst++) {
        print_figure(worst->value, worst->unit, worst->target, "%s, at worst (%s)", worst->measure,
                     worst->load);
        free(worst->load);
    }
}
