/* `bmld convert`: each message of a file as JSON, a line each. */
#include "cli/commands/commands.h"
#include "cli/loading/resources.h"
#include "cli/playback/input.h"
#include "cli/print.h"

static bool print_messages(const Input *input) {
    bool are_valid = true;
    ARRAY_FOREACH(arrival, input->arrivals) {
        input_print_issues(stderr, input, arrival);
        if (bml_message_is_valid(arrival->message)) {
            puts(arrival->message->json);
        }
        are_valid &= bml_message_is_valid(arrival->message);
    }
    if (fflush(stdout) != 0 || ferror(stdout)) {
        perror("bmld: cannot write standard output");
        return false;
    }
    return are_valid;
}

static bool convert_file(const BmlContext *context, const char *path) {
    Input input;
    bool is_open = input_open(&input, path);
    if (is_open && input.is_recording) {
        print_visibly(stderr, input.name);
        fputs(": error: this is a recording, which is JSON already; bmld render plays it\n",
              stderr);
    }
    bool converted = is_open && !input.is_recording && input_read(&input, context, NULL) &&
                     print_messages(&input);
    input_clear(&input);
    return converted;
}

int command_convert(const Options *options) {
    Resources resources;
    bool loaded = resources_load(options, NULL, &resources);
    resources.context.keeps_json = true;
    resources.context.synthesizes_later = true; /* and so never */
    bool converted = loaded && convert_file(&resources.context, options->operands[0]);
    resources_clear(&resources);
    return converted ? EXIT_SUCCESS : EXIT_FAILURE;
}
