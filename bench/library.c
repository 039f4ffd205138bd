/* Measures libbml and prints each figure as a line of JSON. */
#include "bench/crowd.h"
#include "bench/measure.h"
#include "bench/scaling.h"
#include "bench/talk.h"

#include <err.h>
#include <getopt.h>
#include <string.h>

enum { CROWD = 1000, SIGNING_SECONDS = 10, TALKING_SECONDS = 5, INTAKES = 50000 };

static const double frame_target_microseconds = 4, intake_target_microseconds = 25;
static const double sign_target_microseconds = 35, lively_target_microseconds = 6,
                    listening_target_microseconds = 15;
static const double rest_target_kibibytes = 32;

/* Reading the clock costs a good part of a frame, so advancing and sampling are not timed apart.
 * The same run is repeated without sampling, and the difference is sampling's cost. */
static void measure_frames(const Workload *workload) {
    double microseconds[2];
    for (int samples = 0; samples < 2; samples++) {
        Crowd *crowd = crowd_create(workload, CROWD);
        microseconds[samples] = crowd_play(crowd, SIGNING_SECONDS * FRAMES_A_SECOND, samples);
        crowd_destroy(crowd);
    }
    print_figure(microseconds[true], "µs", frame_target_microseconds,
                 "Advance and sample one signing frame, 1,000 characters in turn");
    print_figure(microseconds[false], "µs", NO_TARGET, "Of that frame: advancing, with planning");
    print_figure(microseconds[true] - microseconds[false], "µs", NO_TARGET,
                 "Of that frame: sampling");
}

static void measure_talking(const Workload *signing) {
    static const char *const names[] = {
        [TALK_PHONEMES] = "a talking frame, from audio with phonemes",
        [TALK_WORDS] = "a talking frame, from audio with words",
        [TALK_AUDIO] = "a talking frame, from audio alone",
        [TALK_GESTURES] = "a talking frame, with phonemes and three gestures on words",
        [TALK_LIVELY] = "a frame of lively talk, from audio with phonemes",
        [TALK_NOTHING] = "an idle frame, with life",
    };
    for (Talk talk = 0; talk < COUNT_OF(names); talk++) {
        Workload workload = talk_workload(signing, talk);
        Crowd *crowd = crowd_create(&workload, CROWD);
        print_figure(crowd_play(crowd, TALKING_SECONDS * FRAMES_A_SECOND, true), "µs",
                     talk == TALK_LIVELY                        ? lively_target_microseconds
                     : talk == TALK_WORDS || talk == TALK_AUDIO ? listening_target_microseconds
                                                                : frame_target_microseconds,
                     "The same for %s", names[talk]);
        crowd_destroy(crowd);
        workload_clear(&workload);
    }
}

/* Like the daemon's, it has read the gestures already, and leaves a `say` to be made later. */
static BmlContext *context;

static void parse_and_perform(BmlCharacter *character, const char *text, size_t length) {
    BmlMessage *message = bml_context_parse(context, text, length);
    BmlOutcome outcome = bml_character_perform(character, message, 0).outcome;
    if (outcome == BML_REFUSED || outcome == BML_IGNORED) {
        errx(EXIT_FAILURE, "refused: %.100s", text);
    }
    bml_message_destroy(message);
}

static void advance(BmlCharacter *character, BmlTime time) {
    BmlProgress progress;
    while (bml_character_advance(character, time, &progress)) {
    }
}

/* Each block is stopped before the next, so the time includes freeing it but not playing it. */
static double time_intake(const BmlRig *rig, const Entry *entries, size_t count) {
    static const char stop_text[] = "{\"type\":\"stop\"}";
    BmlMessage *stop = bml_context_parse(context, stop_text, strlen(stop_text));
    BmlCharacter *character = bml_character_create(rig, (BmlOptions){0});
    double start = cpu_microseconds();
    for (size_t i = 0; i < INTAKES; i++) {
        parse_and_perform(character, entries[i % count].text, entries[i % count].length);
        bml_character_perform(character, stop, 0);
        advance(character, 0);
    }
    double microseconds = (cpu_microseconds() - start) / INTAKES;
    bml_character_destroy(character);
    bml_message_destroy(stop);
    return microseconds;
}

static void measure_intake(const Workload *workload) {
    print_figure(time_intake(workload->rig, workload->entries.items, workload->entries.count), "µs",
                 sign_target_microseconds, "Take in one sign's message");
}

static void measure_turns(const Workload *workload) {
    Entry turn = {(char *)talk_turn, .length = strlen(talk_turn)};
    print_figure(time_intake(workload->rig, &turn, 1), "µs", intake_target_microseconds,
                 "Take in a ten-word `say` with three gestures on words");
}

/* Chunks come as fast as they are played, into a stream that reports its words. */
static void measure_chunks(const Workload *workload) {
    enum { STREAMS = 100, CHUNKS_A_STREAM = 100 };
    static const char opening[] =
        "{\"type\":\"speech\",\"id\":\"line\",\"composition\":\"REPLACE\","
        "\"stream\":true,\"reportWords\":true}";
    char *chunks[CHUNKS_A_STREAM];
    for (size_t i = 0; i < CHUNKS_A_STREAM; i++) {
        chunks[i] = talk_chunk(i);
    }
    BmlCharacter *character = bml_character_create(workload->rig, (BmlOptions){0});
    double microseconds = 0;
    BmlTime now = 0;
    for (int stream = 0; stream < STREAMS; stream++) {
        parse_and_perform(character, opening, strlen(opening));
        for (size_t i = 0; i < CHUNKS_A_STREAM; i++) {
            double start = cpu_microseconds();
            parse_and_perform(character, chunks[i], strlen(chunks[i]));
            advance(character, now);
            microseconds += cpu_microseconds() - start;
            advance(character, now += 100 * BML_MILLISECOND);
        }
    }
    print_figure(microseconds / STREAMS / CHUNKS_A_STREAM, "µs", intake_target_microseconds,
                 "Take in a chunk of 100 ms at 24 kHz, with its characters");
    bml_character_destroy(character);
    for (size_t i = 0; i < CHUNKS_A_STREAM; i++) {
        free(chunks[i]);
    }
}

static void measure_resting_memory(const Workload *workload, const char *after) {
    double before = heap_bytes();
    Crowd *crowd = crowd_create(workload, CROWD);
    crowd_play(crowd, SIGNING_SECONDS * FRAMES_A_SECOND, false);
    crowd_rest(crowd);
    print_figure((heap_bytes() - before) / CROWD / 1024, "KiB", rest_target_kibibytes,
                 "Memory for a character at rest, after %s", after);
    crowd_destroy(crowd);
}

static void measure_rest(const Workload *workload) {
    measure_resting_memory(workload, "signing");
    Workload talking = talk_workload(workload, TALK_GESTURES);
    measure_resting_memory(&talking, "talking with gestures");
    workload_clear(&talking);
}

static void measure_crowds(const Workload *workload) {
    double microseconds[2];
    double bytes[2];
    for (int is_large = 0; is_large < 2; is_large++) {
        size_t size = is_large ? 10 * CROWD : CROWD;
        double before = heap_bytes();
        Crowd *crowd = crowd_create(workload, size);
        microseconds[is_large] = crowd_play(crowd, FRAMES_A_SECOND, true);
        bytes[is_large] = (heap_bytes() - before) / (double)size;
        crowd_destroy(crowd);
    }
    print_figure(microseconds[true] / microseconds[false], "×", LINEAR_TARGET,
                 "Time for each, 10,000 against 1,000: characters");
    print_figure(bytes[true] / bytes[false], "×", LINEAR_TARGET,
                 "Memory for each, 10,000 against 1,000: characters");
}

static void measure_scaling(const Workload *workload) {
    scaling_measure(workload, false);
}

static void measure_loads(const Workload *workload) {
    scaling_measure(workload, true);
}

static const struct {
    const char *name;
    void (*measure)(const Workload *);
    bool is_default;
} groups[] = {
    {"frames", measure_frames, true}, {"talking", measure_talking, true},
    {"intake", measure_intake, true}, {"turns", measure_turns, true},
    {"chunks", measure_chunks, true}, {"rest", measure_rest, true},
    {"crowds", measure_crowds, true}, {"scaling", measure_scaling, true},
    {"loads", measure_loads, false},
};

static _Noreturn void exit_with_usage(void) {
    errx(2, "usage: library [--avatar FILE] [--signs FILE] "
            "[--only frames|talking|intake|turns|chunks|rest|crowds|scaling|loads]");
}

int main(int count, char **arguments) {
    enum { AVATAR, SIGNS, ONLY, OPTION_COUNT };
    static const struct option options[OPTION_COUNT + 1] = {
        {"avatar", required_argument, NULL, AVATAR},
        {"signs", required_argument, NULL, SIGNS},
        {"only", required_argument, NULL, ONLY},
    };
    const char *values[OPTION_COUNT] = {0};
    for (int option; (option = getopt_long(count, arguments, "", options, NULL)) != -1;) {
        if (option >= OPTION_COUNT) {
            exit_with_usage();
        }
        values[option] = optarg;
    }
    if (optind < count) {
        exit_with_usage();
    }
    Workload workload = workload_read(values[AVATAR], values[SIGNS]);
    context = bml_context_create(NULL);
    bml_context_set_synthesizer(context, NULL, NULL);
    bool has_measured = false;
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        if (values[ONLY] ? strcmp(values[ONLY], groups[i].name) == 0 : groups[i].is_default) {
            groups[i].measure(&workload);
            has_measured = true;
        }
    }
    workload_clear(&workload);
    bml_context_destroy(context);
    if (!has_measured) {
        exit_with_usage();
    }
    return EXIT_SUCCESS;
}
