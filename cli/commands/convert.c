/* `bmld convert`: each message of a file as JSON, a line each. */
#include "cli/commands/commands.h"
#include "cli/loading/belongings.h"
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

static bool convert_file(const Language *language, const char *path) {
    Input input;
    bool is_open = input_open(&input, path);
    if (is_open && input.is_recording) {
        print_visibly(stderr, input.name);
        fputs(": error: this is a recording, which is JSON already; bmld render plays it\n",
              stderr);
    }
    bool converted = is_open && !input.is_recording && input_read(&input, language, NULL) &&
                     print_messages(&input);
    input_clear(&input);
    return converted;
}

int command_convert(const Options *options) {
    Belongings belongings;
    bool loaded = belongings_load(options, NULL, &belongings);
    belongings.language.keeps_json = true;
    belongings.language.synthesizes_later = true; /* and so never */
    bool converted = loaded && convert_file(&belongings.language, options->operands[0]);
    belongings_clear(&belongings);
    return converted ? EXIT_SUCCESS : EXIT_FAILURE;
}
