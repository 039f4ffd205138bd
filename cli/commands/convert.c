/* `bmld convert`: each message of a file as JSON, a line each. */
#include "cli/commands/commands.h"
#include "cli/io/print.h"
#include "cli/loading/resources.h"
#include "cli/playback/input.h"

static bool print_messages(const BmlContext *context, const Input *input) {
    bool are_valid = true;
    ARRAY_FOREACH(arrival, input->arrivals) {
        input_print_issues(stderr, input, arrival);
        if (!arrival->request->is_refused) {
            char *json = bml_context_convert(context, arrival->source.data, arrival->source.length);
            puts(json);
            free(json);
        }
        are_valid &= !arrival->request->is_refused;
    }
    if (fflush(stdout) != 0 || ferror(stdout)) {
        perror("bmld: cannot write standard output");
        return false;
    }
    return are_valid;
}

static bool convert_file(const Resources *resources, const char *path) {
    Input input;
    bool is_open = input_open(&input, path);
    if (is_open && input.is_recording) {
        print_visibly(stderr, input.name);
        fputs(": error: this is a recording, which is JSON already; bmld render plays it\n",
              stderr);
    }
    bool converted = is_open && !input.is_recording && input_read(&input, resources, NULL) &&
                     print_messages(resources->context, &input);
    input_clear(&input);
    return converted;
}

int command_convert(const Options *options) {
    Resources resources;
    bool loaded = resources_load(options, NULL, &resources);
    bool converted = loaded && convert_file(&resources, options->operands[0]);
    resources_clear(&resources);
    return converted ? EXIT_SUCCESS : EXIT_FAILURE;
}
