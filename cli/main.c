/* The table of subcommands, and the short ones: serve, schema and convert. */
#include "base/vocabulary.h"
#include "cli/commands/commands.h"
#include "cli/io/print.h"
#include "cli/loading/resources.h"
#include "cli/playback/input.h"
#include "libbml.h"
#include "server/protocol/request.h"
#include "server/voice/worker.h"

#include <limits.h>
#include <string.h>

static int command_serve(const Options *options) {
    Resources resources;
    bool served = resources_load(options, NULL, &resources) && resources_add_pages(&resources) &&
                  server_run(&options->server, &resources);
    resources_clear(&resources);
    return served ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int print_schema(const BmlContext *context, const char *type) {
    char *schema =
        token_is(token_of(type), "face") ? bml_face_schema() : request_schema(context, type);
    if (!schema) {
        fputs("bmld: schema takes face, tool, " REQUEST_TYPE_NAMES "\n", stderr);
        return EXIT_USAGE;
    }
    puts(schema);
    free(schema);
    return EXIT_SUCCESS;
}

static int command_schema(const Options *options) {
    Resources resources;
    int status = resources_load(options, NULL, &resources)
                     ? print_schema(resources.context, options->operands[0])
                     : EXIT_FAILURE;
    resources_clear(&resources);
    return status;
}

static bool print_messages(const BmlContext *context, const Input *input) {
    bool are_valid = true;
    ARRAY_FOREACH(entry, input->entries) {
        input_print_issues(stderr, input, entry);
        if (!entry->request->is_refused) {
            char *json = bml_context_convert(context, entry->source.data, entry->source.length);
            puts(json);
            free(json);
        }
        are_valid &= !entry->request->is_refused;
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
        print_error("%s: error: this is a recording, which is JSON already; bmld render plays it",
                    input.name);
    }
    bool converted = is_open && !input.is_recording && input_read(&input, resources, NULL) &&
                     print_messages(resources->context, &input);
    input_clear(&input);
    return converted;
}

static int command_convert(const Options *options) {
    Resources resources;
    bool loaded = resources_load(options, NULL, &resources);
    bool converted = loaded && convert_file(&resources, options->operands[0]);
    resources_clear(&resources);
    return converted ? EXIT_SUCCESS : EXIT_FAILURE;
}

typedef struct {
    const char *name;
    Command command;
    int (*run)(const Options *);
    int min_operands, max_operands;
    const char *synopsis, *about;
} Subcommand;

// clang-format off
static const Subcommand subcommands[] = {
    {"serve",  COMMAND_SERVE,  command_serve,  0, 0,       "[OPTION]...",        "take behaviours over WebSocket and stream frames"},
    {"render", COMMAND_RENDER, command_render, 1, 1,       "[OPTION]... FILE|-", "play the messages in FILE, or a folder of files, and print JSON Lines or export them"},
    {"check",  COMMAND_CHECK,  command_check,  1, INT_MAX, "[OPTION]... FILE...", "list errors and warnings; exit 0 if all is playable"},
    {"convert", COMMAND_CONVERT, command_convert, 1, 1,   "[OPTION]... FILE|-", "print each message in FILE, XML too, as JSON"},
    {"rig",    COMMAND_RIG,    command_rig,    0, 1,       "[OPTION]... [FILE]", "report what is found in an avatar, and what is not"},
    {"schema", COMMAND_SCHEMA, command_schema, 1, 1,       "TYPE",               "print the JSON Schema of a message that clients send, of a face, or of a tool for a language model"},
};
// clang-format on

static void print_help(FILE *out, unsigned commands) {
    fputs("bmld turns BML behaviours into blendshape weights and joint rotations.\n\nUsage:\n",
          out);
    for (const Subcommand *row = subcommands; row < subcommands + COUNT_OF(subcommands); row++) {
        if (row->command & commands) {
            fprintf(out, "  bmld %-7s %-19s  %s\n", row->name, row->synopsis, row->about);
        }
    }
    fputs("  bmld --version\n\nOptions, with their defaults:\n", out);
    options_describe(out, commands);
}

/* A face or a folder of gestures or signs is enough for `check` to work on. */
static bool has_operands(const Subcommand *subcommand, const Options *options) {
    int extra = subcommand->command == COMMAND_CHECK &&
                options->faces.count + options->gestures.count + options->signs.count > 0;
    return options->operand_count + extra >= subcommand->min_operands &&
           options->operand_count <= subcommand->max_operands;
}

static int run(const Subcommand *subcommand, int count, char **arguments) {
    Options options;
    bool parsed = options_parse(subcommand->command, count, arguments, &options);
    int status = EXIT_SUCCESS;
    if (parsed && options.wants_help) {
        print_help(stdout, subcommand->command);
    } else if (parsed && has_operands(subcommand, &options)) {
        status = subcommand->run(&options);
    } else {
        fprintf(stderr, "usage: bmld %s %s\nSee bmld %s --help.\n", subcommand->name,
                subcommand->synopsis, subcommand->name);
        status = EXIT_USAGE;
    }
    options_clear(&options);
    return status;
}

int main(int count, char **arguments) {
    const char *first = count > 1 ? arguments[1] : "";
    for (const Subcommand *row = subcommands; row < subcommands + COUNT_OF(subcommands); row++) {
        if (strcmp(first, row->name) == 0) {
            return run(row, count - 1, arguments + 1);
        }
    }
    if (strcmp(first, WORKER_COMMAND) == 0) {
        worker_run();
        return EXIT_SUCCESS;
    }
    if (strcmp(first, "--version") == 0) {
        puts("bmld " BMLD_VERSION);
        return EXIT_SUCCESS;
    }
    bool asked = strcmp(first, "--help") == 0 || strcmp(first, "-h") == 0;
    if (!asked && count > 1) {
        fprintf(stderr, "bmld: unknown command \"%s\"\n\n", first);
    }
    print_help(asked ? stdout : stderr, ~0U);
    return asked ? EXIT_SUCCESS : EXIT_USAGE;
}
