/* Measures libbml through its public header, and prints each figure as a line of JSON. */
#include "bench/crowd.h"
#include "bench/gauge.h"
#include "bench/scaling.h"

#include <err.h>
#include <getopt.h>
#include <string.h>

enum { CROWD = 1000, SIGNING_SECONDS = 10, INTAKES = 50000 };

static const double frame_target_microseconds = 4, intake_target_microseconds = 25;
static const double rest_target_kibibytes = 32;

/* Reading the clock costs a good part of a frame. So the two calls are not timed apart: the same
 * performance is given again with no sampling. */
static void measure_frames(const Repertoire *repertoire) {
    double microseconds[2];
    for (int samples = 0; samples < 2; samples++) {
        Crowd *crowd = crowd_create(repertoire, CROWD);
        microseconds[samples] = crowd_play(crowd, SIGNING_SECONDS * FRAMES_A_SECOND, samples);
        crowd_destroy(crowd);
    }
    gauge_report(microseconds[true], "µs", frame_target_microseconds,
                 "Advance and sample one signing frame, 1,000 characters in turn");
    gauge_report(microseconds[false], "µs", NO_TARGET, "Of that frame: advancing, with planning");
    gauge_report(microseconds[true] - microseconds[false], "µs", NO_TARGET,
                 "Of that frame: sampling");
}

/* Each sign is stopped before the next, so freeing it is counted too, and playing it is not. */
static void measure_intake(const Repertoire *repertoire) {
    static const char stop_text[] = "{\"type\":\"stop\"}";
    BmlMessage *stop = bml_message_parse(stop_text, strlen(stop_text));
    BmlCharacter *character = bml_character_create(repertoire->rig, (BmlOptions){0});
    BmlProgress progress;
    double start = gauge_microseconds();
    for (size_t i = 0; i < INTAKES; i++) {
        const Sign *sign = &repertoire->signs.items[i % repertoire->signs.count];
        BmlMessage *message = bml_message_parse(sign->text, sign->length);
        bml_character_perform(character, message, 0);
        bml_message_destroy(message);
        bml_character_perform(character, stop, 0);
        while (bml_character_advance(character, 0, &progress)) {
        }
    }
    gauge_report((gauge_microseconds() - start) / INTAKES, "µs", intake_target_microseconds,
                 "Take in one sign's message");
    bml_character_destroy(character);
    bml_message_destroy(stop);
}

static void measure_rest(const Repertoire *repertoire) {
    double before = gauge_heap_bytes();
    Crowd *crowd = crowd_create(repertoire, CROWD);
    crowd_play(crowd, SIGNING_SECONDS * FRAMES_A_SECOND, false);
    crowd_rest(crowd);
    gauge_report((gauge_heap_bytes() - before) / CROWD / 1024, "KiB", rest_target_kibibytes,
                 "Memory for a character at rest, after signing");
    crowd_destroy(crowd);
}

static void measure_crowds(const Repertoire *repertoire) {
    double microseconds[2];
    double bytes[2];
    for (int is_large = 0; is_large < 2; is_large++) {
        size_t size = is_large ? 10 * CROWD : CROWD;
        double before = gauge_heap_bytes();
        Crowd *crowd = crowd_create(repertoire, size);
        microseconds[is_large] = crowd_play(crowd, FRAMES_A_SECOND, true);
        bytes[is_large] = (gauge_heap_bytes() - before) / (double)size;
        crowd_destroy(crowd);
    }
    gauge_report(microseconds[true] / microseconds[false], "×", LINEAR_TARGET,
                 "Time for each, 10,000 against 1,000: characters");
    gauge_report(bytes[true] / bytes[false], "×", LINEAR_TARGET,
                 "Memory for each, 10,000 against 1,000: characters");
}

static void measure_scaling(const Repertoire *repertoire) {
    scaling_measure(repertoire, false);
}

static void measure_loads(const Repertoire *repertoire) {
    scaling_measure(repertoire, true);
}

static const struct {
    const char *name;
    void (*measure)(const Repertoire *);
    bool is_usual;
} groups[] = {
    {"frames", measure_frames, true},   {"intake", measure_intake, true},
    {"rest", measure_rest, true},       {"crowds", measure_crowds, true},
    {"scaling", measure_scaling, true}, {"loads", measure_loads, false},
};

static _Noreturn void refuse(void) {
    errx(2, "usage: library [--avatar FILE] [--signs FILE] "
            "[--only frames|intake|rest|crowds|scaling|loads]");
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
            refuse();
        }
        values[option] = optarg;
    }
    if (optind < count) {
        refuse();
    }
    Repertoire repertoire = repertoire_read(values[AVATAR], values[SIGNS]);
    bool has_measured = false;
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        if (values[ONLY] ? strcmp(values[ONLY], groups[i].name) == 0 : groups[i].is_usual) {
            groups[i].measure(&repertoire);
            has_measured = true;
        }
    }
    repertoire_clear(&repertoire);
    if (!has_measured) {
        refuse();
    }
    return EXIT_SUCCESS;
}
