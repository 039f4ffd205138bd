#include "cli/options.h"

#include "bml/bounds.h"
#include "bml/clock.h"
#include "bml/memory.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <string.h>

enum { LARGEST_PORT = 65535, FIRST_LONG_CODE = 256 };

static bool read_whole(const char *text, uint64_t largest, uint64_t *whole) {
    char *end = NULL;
    errno = 0;
    *whole = strtoull(text, &end, 10);
    return isdigit((unsigned char)*text) && !*end && !errno && *whole <= largest;
}

static bool read_number(const char *text, double least, double most, double *number) {
    char *end = NULL;
    *number = strtod(text, &end);
    return *text && !*end && *number >= least && *number <= most;
}

static bool set_host(Options *options, const char *text) {
    options->server.host = text;
    return *text != '\0';
}

static bool set_port(Options *options, const char *text) {
    uint64_t port = 0;
    bool valid = read_whole(text, LARGEST_PORT, &port);
    options->server.port = valid ? (int)port : 0;
    return valid;
}

static bool set_fps(Options *options, const char *text) {
    return read_number(text, MIN_FPS, MAX_FPS, &options->server.fps);
}

static bool set_duration(Options *options, const char *text) {
    double seconds = 0;
    bool valid = read_number(text, 0, MAX_ARRIVAL_SECONDS, &seconds);
    options->duration = valid ? time_from_seconds(seconds) : 0;
    return valid;
}

static bool set_seed(Options *options, const char *text) {
    return read_whole(text, UINT64_MAX, &options->server.character.seed);
}

static bool set_no_idle(Options *options, const char *text) {
    (void)text;
    return options->server.character.no_idle = true;
}

static bool set_output(Options *options, const char *text) {
    options->output = strcmp(text, "-") == 0 ? NULL : text;
    return *text != '\0';
}

static bool add_avatar(Options *options, const char *text) {
    ARRAY_PUSH(options->avatars, (AvatarOption){text, options->overrides});
    options->overrides = NULL;
    return *text != '\0';
}

static bool add_face(Options *options, const char *text) {
    ARRAY_PUSH(options->faces, text);
    return *text != '\0';
}

static bool set_overrides(Options *options, const char *text) {
    size_t count = options->avatars.count;
    const char **slot = count ? &options->avatars.items[count - 1].overrides : &options->overrides;
    bool is_first = !*slot;
    *slot = text;
    return is_first && *text != '\0';
}

static bool set_json(Options *options, const char *text) {
    (void)text;
    return options->wants_json = true;
}

static bool set_help(Options *options, const char *text) {
    (void)text;
    return options->wants_help = true;
}

typedef struct {
    const char *name;
    char letter;
    const char *operand; /* NULL for a switch */
    unsigned commands;
    bool (*set)(Options *, const char *);
    const char *expects, *about;
} Row;

enum {
    PLAYERS = COMMAND_SERVE | COMMAND_RENDER,
    ALL = PLAYERS | COMMAND_CHECK | COMMAND_SCHEMA | COMMAND_RIG
};

// clang-format off
static const Row rows[] = {
    {"host",     0,   "HOST", COMMAND_SERVE,  set_host,     "a name or an address", "the address to listen on (127.0.0.1)"},
    {"port",     0,   "PORT", COMMAND_SERVE,  set_port,     "a whole number from 0 to 65535", "the port to listen on (8765); 0 picks a free one"},
    {"avatar",   0,   "FILE", PLAYERS,        add_avatar,   "a file's name", "a GLB, glTF or VRM, or NAME=FILE; may be repeated (the built-in one)"},
    {"overrides", 0,  "FILE", PLAYERS | COMMAND_RIG, set_overrides, "one file for each avatar", "corrections to the rig of the avatar before it"},
    {"face",     0,   "FACE", PLAYERS | COMMAND_CHECK, add_face, "emoji, pig or a file's name", "a 2D face: emoji, pig, a definition's FILE, or NAME=FILE"},
    {"json",     0,   NULL,   COMMAND_RIG,    set_json,     "", "print the report as JSON"},
    {"fps",      0,   "FPS",  PLAYERS,        set_fps,      "a number from 1 to 1000", "frames a second (60)"},
    {"duration", 0,   "S",    COMMAND_RENDER, set_duration, "a number of seconds, from 0 to a year", "seconds to render (until the last block has eased out)"},
    {"seed",     0,   "N",    PLAYERS,        set_seed,     "a whole number from 0 to 2^64 - 1", "the seed of all randomness (0)"},
    {"no-idle",  0,   NULL,   PLAYERS,        set_no_idle,  "", "do nothing that no message asked for, not even blink"},
    {"output",   'o', "FILE", COMMAND_RENDER, set_output,   "a file's name", "write to FILE instead of standard output"},
    {"help",     'h', NULL,   ALL,            set_help,     "", "show this help"},
};
// clang-format on

static int code_of(const Row *row) {
    return row->letter ? row->letter : FIRST_LONG_CODE + (int)(row - rows);
}

static bool apply(Command command, int code, Options *options) {
    for (const Row *row = rows; row < rows + COUNT_OF(rows); row++) {
        if (code_of(row) != code) {
            continue;
        }
        if (!(row->commands & command)) {
            fprintf(stderr, "bmld: this command does not take --%s\n", row->name);
            return false;
        }
        if (!row->set(options, optarg)) {
            fprintf(stderr, "bmld: --%s takes %s, not \"%s\"\n", row->name, row->expects, optarg);
            return false;
        }
        return true;
    }
    return false; /* getopt has said why */
}

bool options_parse(Command command, int count, char **arguments, Options *options) {
    static char program[] = "bmld";
    *options =
        (Options){.server = {.host = "127.0.0.1", .port = 8765, .fps = 60}, .duration = BML_NEVER};
    struct option long_options[COUNT_OF(rows) + 1] = {{0}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        long_options[i] =
            (struct option){rows[i].name, rows[i].operand ? required_argument : no_argument, NULL,
                            code_of(&rows[i])};
    }
    arguments[0] = program; /* for getopt's own messages */
    for (int code = 0; (code = getopt_long(count, arguments, "ho:", long_options, NULL)) != -1;) {
        if (!apply(command, code, options)) {
            return false;
        }
    }
    options->operands = arguments + optind;
    options->operand_count = count - optind;
    if (options->overrides && (command != COMMAND_RIG || options->operand_count == 0)) {
        fputs("bmld: --overrides needs an avatar to apply to\n", stderr);
        return false;
    }
    if (command == COMMAND_RENDER && options->faces.count > 1) {
        fputs("bmld: render takes one --face\n", stderr);
        return false;
    }
    return true;
}

void options_clear(Options *options) {
    free(options->avatars.items);
    free(options->faces.items);
}

void options_describe(FILE *out, unsigned commands) {
    const int column = 24;
    for (const Row *row = rows; row < rows + COUNT_OF(rows); row++) {
        if (row->commands & commands) {
            int used = row->letter ? fprintf(out, "  -%c, ", row->letter) : fprintf(out, "      ");
            used += fprintf(out, "--%s %s", row->name, row->operand ? row->operand : "");
            fprintf(out, "%*s%s\n", column - used, "", row->about);
        }
    }
}
