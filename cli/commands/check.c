/* `bmld check`: what the daemon would say of each message, without playing it. */
#include "cli/commands/commands.h"
#include "cli/loading/resources.h"
#include "cli/loading/signs.h"
#include "cli/playback/input.h"
#include "cli/playback/rehearsal.h"
#include "cli/print.h"

static const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

static bool report_on(Input *input, const TargetTable *targets) {
    rehearse(input, targets);
    size_t count = 0;
    size_t refused = 0;
    size_t warnings = 0;
    ARRAY_FOREACH(arrival, input->arrivals) {
        if (arrival->message) {
            bool valid = bml_message_is_valid(arrival->message);
            count++;
            refused += !valid;
            warnings += valid ? arrival->message->report.issues.count : 0;
            input_print_issues(stdout, input, arrival);
        }
    }
    printf("%s: %zu of %zu message%s playable, %zu warning%s\n", input->name, count - refused,
           count, plural(count), warnings, plural(warnings));
    return refused == 0;
}

static bool check_file(const Options *options, const BmlContext *context, const char *path) {
    Input input;
    Resources recorded = {0};
    bool playable =
        input_open(&input, path) &&
        (!input.is_recording || resources_load(options, &input.setup, &recorded)) &&
        input_read(&input, input.is_recording ? &recorded.context : context, options->character) &&
        report_on(&input, &options->targets);
    input_clear(&input);
    resources_clear(&recorded);
    return playable;
}

int command_check(const Options *options) {
    Resources resources;
    bool loaded = resources_load(options, NULL, &resources);
    for (size_t i = 0; loaded && i < options->faces.count; i++) {
        print_visibly(stdout, options->faces.items[i]);
        puts(": the face has no errors");
    }
    for (size_t i = 0; loaded && i < options->gestures.count; i++) {
        print_visibly(stdout, options->gestures.items[i]);
        puts(": the gestures have no errors");
    }
    if (loaded && options->signs.count > 0 && options->operand_count == 0) {
        signs_check(&resources.context);
    }
    bool playable = loaded;
    for (int i = 0; loaded && i < options->operand_count; i++) {
        playable = check_file(options, &resources.context, options->operands[i]) && playable;
    }
    resources_clear(&resources);
    return playable ? EXIT_SUCCESS : EXIT_FAILURE;
}
