/* The table of subcommands, and the short ones: serve, schema and convert. */
#include "base/vocabulary.h"
#include "cli/commands/commands.h"
#include "cli/export/format.h"
#include "cli/io/print.h"
#include "cli/io/protected.h"
#include "cli/loading/input.h"
#include "cli/loading/load.h"
#include "server/protocol/request.h"
#include "server/voice/voices.h"
#include "server/voice/worker.h"

#include <limits.h>
#include <signal.h>
#include <string.h>

static int command_serve(const Options *options, Resources *resources) {
    if (!resources_add_pages(resources)) {
        return EXIT_FAILURE;
    }
    const char *recording = options->server.recording;
    protect_file(options->server.network.certificate, "the certificate");
    protect_file(options->server.network.key, "the key");
    if (recording && (!may_write(recording) || !file_ending_fits(recording, "record", "jsonl"))) {
        return EXIT_USAGE;
    }
    protect_file(recording, "the recording");
    return may_write(NULL) && server_run(&options->server, resources) ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int command_schema(const Options *options, Resources *resources) {
    const char *type = options->operands[0];
    char *schema = token_is(token_of(type), "face") ? bml_face_schema()
                                                    : request_schema(resources->context, type);
    if (!schema) {
        fputs("bmld: schema takes face, tool, tool-openai, tool-gemini, " REQUEST_TYPE_NAMES "\n",
              stderr);
        return EXIT_USAGE;
    }
    puts(schema);
    free(schema);
    return EXIT_SUCCESS;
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
    return are_valid;
}

static int command_convert(const Options *options, Resources *resources) {
    Input input;
    bool converted = input_open_messages(&input, options->operands[0], resources) &&
                     print_messages(resources->context, &input);
    input_clear(&input);
    return converted ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int command_voices(const Options *options) {
    Voices *voices = voices_create(options->voices.items, options->voices.count);
    char *error = NULL;
    cJSON *list = voices_list(voices, &error);
    const cJSON *voice = NULL;
    cJSON_ArrayForEach(voice, list) {
        printf("%s\t%s\n", cJSON_GetStringValue(cJSON_GetObjectItem(voice, "name")),
               cJSON_GetStringValue(cJSON_GetObjectItem(voice, "lang")));
    }
    if (error) {
        print_error("bmld: %s", error);
    }
    bool listed = !error;
    free(error);
    cJSON_Delete(list);
    voices_destroy(voices);
    return listed ? EXIT_SUCCESS : EXIT_FAILURE;
}

typedef struct {
    const char *name;
    Command command;
    int min_operands, max_operands;
    const char *synopsis, *about;

    /* One of these is set. The first is given the resources that the options name. */
    int (*run)(const Options *, Resources *);
    int (*load_and_run)(const Options *);
} Subcommand;

// clang-format off
static const Subcommand subcommands[] = {
    {"serve",   COMMAND_SERVE,   0, 0,       "[OPTION]...",         "take behaviours over WebSocket and stream frames", .run = command_serve},
    {"render",  COMMAND_RENDER,  1, 1,       "[OPTION]... FILE|-",  "play the messages in FILE, or a folder of files, and print JSON Lines or export them", .load_and_run = command_render},
    {"check",   COMMAND_CHECK,   1, INT_MAX, "[OPTION]... FILE...", "list errors and warnings; exit 0 if all is playable", .run = command_check},
    {"convert", COMMAND_CONVERT, 1, 1,       "[OPTION]... FILE|-",  "print each message in FILE, XML too, as JSON", .run = command_convert},
    {"plan",    COMMAND_PLAN,    1, 1,       "[OPTION]... FILE|-",  "print each message in FILE with the behaviours that the planner adds to it", .run = command_plan},
    {"rig",     COMMAND_RIG,     0, 1,       "[OPTION]... [FILE]",  "report what is found in an avatar, and what is not", .load_and_run = command_rig},
    {"voices",  COMMAND_VOICES,  0, 0,       "[OPTION]...",         "list the voices and their languages, the default first", .load_and_run = command_voices},
    {"schema",  COMMAND_SCHEMA,  1, 1,       "TYPE",                "print the JSON Schema of a message that clients send, of a face, or of a tool for a language model", .run = command_schema},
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

/* A face, a file of rules, or a folder of gestures or signs is enough for `check` to work on. */
static bool has_operands(const Subcommand *subcommand, const Options *options) {
    int extra = subcommand->command == COMMAND_CHECK &&
                options->faces.count + options->settings.gestures.count +
                        options->settings.signs.count + options->settings.conversation.count >
                    0;
    return options->operand_count + extra >= subcommand->min_operands &&
           options->operand_count <= subcommand->max_operands;
}

/* Before anything is printed, since `check` reads its scripts one at a time. */
static bool protect_scripts(const Options *options) {
    bool has_scripts = !(options->command & (COMMAND_SCHEMA | COMMAND_RIG));
    for (int i = 0; has_scripts && i < options->operand_count; i++) {
        protect_script(options->operands[i]);
    }
    return may_write(NULL);
}

static int run(const Subcommand *subcommand, int count, char **arguments) {
    Options options;
    bool parsed = options_parse(subcommand->command, count, arguments, &options);
    int status = EXIT_SUCCESS;
    if (parsed && options.wants_help) {
        print_help(stdout, subcommand->command);
    } else if (!parsed || !has_operands(subcommand, &options)) {
        fprintf(stderr, "usage: bmld %s %s\nSee bmld %s --help.\n", subcommand->name,
                subcommand->synopsis, subcommand->name);
        status = EXIT_USAGE;
    } else if (!protect_scripts(&options)) {
        status = EXIT_FAILURE;
    } else if (subcommand->load_and_run) {
        status = subcommand->load_and_run(&options);
    } else {
        Resources resources;
        bool loaded = resources_load(&options, NULL, &resources);
        status = loaded ? subcommand->run(&options, &resources) : EXIT_FAILURE;
        resources_clear(&resources);
    }
    protected_clear();
    options_clear(&options);
    return status;
}

static int dispatch(int count, char **arguments) {
    const char *first = count > 1 ? arguments[1] : "";
    for (const Subcommand *row = subcommands; row < subcommands + COUNT_OF(subcommands); row++) {
        if (strcmp(first, row->name) == 0) {
            return run(row, count - 1, arguments + 1);
        }
    }
    if (strcmp(first, WORKER_COMMAND) == 0) {
        worker_run((const char *const *)arguments + 2, (size_t)count - 2);
        return EXIT_SUCCESS;
    }
    if (strcmp(first, FLITE_COMMAND) == 0) {
        flite_engine_run();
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

int main(int count, char **arguments) {
    signal(SIGXFSZ, SIG_IGN); /* a file that outgrows `ulimit -f` fails like any other */
    int status = dispatch(count, arguments);
    return print_finish() ? status : EXIT_FAILURE;
}
