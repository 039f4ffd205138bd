#include "cli/options/options.h"

#include "cli/export/format.h"
#include "server/voice/pool.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <string.h>
#include <unistd.h>

enum { LARGEST_PORT = 65535, YEAR_SECONDS = 366 * 24 * 60 * 60 };

/* Accepts only digits. */
static bool read_whole(const char *text, uint64_t largest, uint64_t *whole) {
    char *end = NULL;
    errno = 0;
    *whole = strtoull(text, &end, 10);
    return isdigit((unsigned char)*text) && !*end && !errno && *whole <= largest;
}

static bool read_number(const char *text, double minimum, double maximum, double *number) {
    char *end = NULL;
    *number = strtod(text, &end);
    return *text && !*end && *number >= minimum && *number <= maximum;
}

/* ---- Checks and setters for single options ---- */

static bool is_readable(const char *path) {
    return access(path, R_OK) == 0;
}

static bool is_host(const char *text) {
    return !strchr(text, '/');
}

static bool set_output(Options *options, const char *text) {
    options->output = strcmp(text, "-") == 0 ? NULL : text;
    return *text != '\0';
}

static bool set_format(Options *options, const char *text) {
    options->format = file_format_named(text);
    return options->format != NULL;
}

static bool set_expressions(Options *options, const char *text) {
    static const char *const names[] = {[EXPRESSIONS_PRESETS] = "presets",
                                        [EXPRESSIONS_ARKIT] = "arkit",
                                        [EXPRESSIONS_BOTH] = "both"};
    for (Expressions set = EXPRESSIONS_PRESETS; set <= EXPRESSIONS_BOTH; set++) {
        if (strcasecmp(text, names[set]) == 0) {
            options->server.expressions = set;
            return true;
        }
    }
    return false;
}

static bool add_target(Options *options, const char *text) {
    char *name = memory_copy_text(text);
    char *rest = strrchr(name, '=');
    if (rest) {
        *rest++ = '\0';
    }
    double metres[3] = {0};
    bool is_valid = true;
    for (int axis = 0; axis < 3 && is_valid; axis++) {
        is_valid = rest && read_number(strsep(&rest, ","), -HUGE_VAL, HUGE_VAL, &metres[axis]);
    }
    cJSON *position = cJSON_CreateDoubleArray(metres, 3);
    is_valid = is_valid && !rest && settings_add_target(&options->settings.targets, name, position);
    cJSON_Delete(position);
    free(name);
    return is_valid;
}

static bool set_seed(Options *options, const char *text) {
    options->has_seed = true;
    return read_whole(text, UINT64_MAX, &options->settings.character.seed);
}

static bool add_vmc(Options *options, const char *text) {
    VmcTarget target;
    bool valid = vmc_target_read(text, &target);
    ARRAY_PUSH(options->server.vmc, target);
    return valid && (!target.character || route_is_name(target.character));
}

static bool add_avatar(Options *options, const char *text) {
    ARRAY_PUSH(options->avatars, (AvatarOption){text, options->overrides});
    options->overrides = NULL;
    return *text != '\0';
}

static bool set_overrides(Options *options, const char *text) {
    size_t count = options->avatars.count;
    const char **slot = count ? &options->avatars.items[count - 1].overrides : &options->overrides;
    bool is_first = !*slot;
    *slot = text;
    return is_first && *text != '\0';
}

/* ---- The table ---- */

/* Each with the C type that it fills. */
typedef enum {
    OPTION_CUSTOM,  /* whatever `set` does */
    OPTION_SWITCH,  /* bool */
    OPTION_TEXT,    /* const char * */
    OPTION_TEXTS,   /* Strings */
    OPTION_TOKEN,   /* char *, owned */
    OPTION_WHOLE,   /* int64_t */
    OPTION_NUMBER,  /* double */
    OPTION_SECONDS, /* BmlTime */
} OptionType;

typedef struct {
    const char *name;
    const char *operand; /* NULL for a switch */
    unsigned commands;
    const char *about;
    OptionType type;
    size_t offset;       /* of the member in Options */
    const char *expects; /* for an error; NULL to give the range */
    double minimum, maximum, shown_default;
    bool (*accepts)(const char *text); /* optional */
    bool (*set)(Options *options, const char *text);
    char letter;
    const char *variable; /* the environment variable of a token, whose value is never printed */
} OptionRow;

enum {
    PLAYERS = COMMAND_SERVE | COMMAND_RENDER | COMMAND_PLAN,
    READERS = PLAYERS | COMMAND_CHECK | COMMAND_CONVERT,
    ALL = READERS | COMMAND_SCHEMA | COMMAND_RIG | COMMAND_VOICES
};

// clang-format off
#define AT(kind, member) .type = OPTION_##kind, .offset = offsetof(Options, member)
#define TOKEN_RULE "1 to 256 ASCII characters with no spaces"

static const OptionRow option_rows[] = {
    {"host",         "HOST",       COMMAND_SERVE, "the address to listen on (127.0.0.1)",
     AT(TEXT, server.network.host), .expects = "a name or an address"},
    {"port",         "PORT",       COMMAND_SERVE, "the port to listen on (8765); 0 picks a free one",
     AT(WHOLE, server.network.port), .maximum = LARGEST_PORT},
    {"avatar",       "FILE",       PLAYERS, "a GLB, glTF or VRM, or NAME=FILE; may be repeated (the built-in one)",
     .set = add_avatar, .expects = "a file's name"},
    {"overrides",    "FILE",       PLAYERS | COMMAND_RIG, "corrections to the rig of the avatar before it",
     .set = set_overrides, .expects = "one file for each avatar"},
    {"face",         "FACE",       READERS, "a 2D face: emoji, pig, a definition's FILE, or NAME=FILE",
     AT(TEXTS, faces), .expects = "emoji, pig or a file's name"},
    {"gestures",     "DIR",        READERS | COMMAND_SCHEMA, "add each NAME.json there to the named gestures; may be repeated",
     AT(TEXTS, settings.gestures), .expects = "a folder's name"},
    {"target",       "NAME=X,Y,Z", PLAYERS | COMMAND_CHECK, "place a target for every character; may be repeated",
     .set = add_target, .expects = "a name and three numbers of metres, such as door=1,1.5,2"},
    {"json",         NULL,         COMMAND_RIG, "print the report as JSON",
     AT(SWITCH, wants_json)},
    {"fps",          "FPS",        PLAYERS, "frames a second (60)",
     AT(NUMBER, settings.fps), .minimum = MIN_FPS, .maximum = MAX_FPS},
    {"duration",     "S",          COMMAND_RENDER, "seconds to render (until the last block has eased out)",
     AT(SECONDS, duration), .expects = "a number of seconds, from 0 to a year"},
    {"from",         "S",          COMMAND_RENDER, "the time of the first frame (0)",
     AT(SECONDS, from), .expects = "a number of seconds, from 0 to a year"},
    {"character",    "NAME",       COMMAND_RENDER | COMMAND_CHECK | COMMAND_PLAN, "the character to play, of a recording's (default)",
     AT(TEXT, character), .expects = "a character's name", .accepts = route_is_name},
    {"seed",         "N",          PLAYERS, "the seed of all randomness (0)",
     .set = set_seed, .expects = "a whole number from 0 to 2^64 - 1"},
    {"signs",        "DIR",        READERS, "add the SiGML files there to the dictionary of signs; may be repeated",
     AT(TEXTS, settings.signs), .expects = "a folder's name"},
    {"life",         "AMOUNT",     PLAYERS, "how much characters breathe, sway and look about (1)",
     AT(NUMBER, settings.life), .maximum = 1},
    {"expressivity", "AMOUNT",     PLAYERS, "how much characters gesture by themselves as they speak (0)",
     AT(NUMBER, settings.expressivity), .maximum = 1},
    {"conversation", "FILE",       PLAYERS | COMMAND_CHECK, "add to the rules by which words bring gestures; may be repeated",
     AT(TEXTS, settings.conversation), .expects = "a file's name"},
    {"voice",        "VOICE",      PLAYERS | COMMAND_CHECK | COMMAND_VOICES, "ENGINE[:NAME] of flite, piper, espeak-ng, openai or a program's path; may be repeated (flite)",
     AT(TEXTS, voices), .expects = "ENGINE or ENGINE:NAME"},
    {"voice-workers", "N",         COMMAND_SERVE, "the most processes that make speech at once",
     AT(WHOLE, server.voice_workers), .minimum = 1, .maximum = MAX_VOICE_WORKERS, .shown_default = DEFAULT_VOICE_WORKERS},
    {"no-idle",      NULL,         PLAYERS, "do nothing that no message asked for, not even blink",
     AT(SWITCH, settings.character.no_idle)},
    {"output",       "FILE",       COMMAND_RENDER, "write to FILE, in the format of its extension; for a folder, into that folder",
     .set = set_output, .expects = "a file's name", .letter = 'o'},
    {"format",       "FORMAT",     COMMAND_RENDER, FILE_FORMAT_NAMES ", whatever the output's name (jsonl)",
     .set = set_format, .expects = FILE_FORMAT_NAMES},
    {"vmc",          "HOST:PORT",  COMMAND_SERVE, "send a character there by VMC, or CHARACTER=HOST:PORT; may be repeated",
     .set = add_vmc, .expects = "HOST:PORT or CHARACTER=HOST:PORT, such as 127.0.0.1:39539"},
    {"expressions",  "SET",        COMMAND_SERVE | COMMAND_RENDER, "presets, arkit or both (presets in a .vrma, both by VMC)",
     .set = set_expressions, .expects = "presets, arkit or both"},
    {"wav",          "FILE",       COMMAND_RENDER, "also write the voice to FILE, in step with the frames",
     AT(TEXT, wav), .expects = "a file's name"},
    {"record",       "FILE",       COMMAND_SERVE, "write what arrives to FILE, for render to replay",
     AT(TEXT, server.recording), .expects = "a file's name"},
    {"allow-origin", "ORIGIN",     COMMAND_SERVE, "let in pages from there too; may be repeated (loopback's)",
     AT(TEXTS, server.network.access.origins), .expects = "an origin such as https://example.org, or null, or *", .accepts = access_is_origin},
    {"allow-host",   "NAME",       COMMAND_SERVE, "answer to that name too; may be repeated (localhost and addresses)",
     AT(TEXTS, server.network.access.hosts), .expects = "a host's name, or *", .accepts = is_host},
    {"send-token",   "TOKEN",      COMMAND_SERVE, "let only its holders send, and watch",
     AT(TOKEN, server.network.access.send_token), .expects = TOKEN_RULE, .variable = "BMLD_SEND_TOKEN"},
    {"watch-token",  "TOKEN",      COMMAND_SERVE, "let its holders watch too",
     AT(TOKEN, server.network.access.watch_token), .expects = TOKEN_RULE, .variable = "BMLD_WATCH_TOKEN"},
    {"insecure",     NULL,         COMMAND_SERVE, "listen beyond loopback without a token",
     AT(SWITCH, server.network.access.is_insecure)},
    {"tls-cert",     "FILE",       COMMAND_SERVE, "serve TLS with this PEM certificate, followed by its chain",
     AT(TEXT, server.network.certificate), .expects = "a file that can be read", .accepts = is_readable},
    {"tls-key",      "FILE",       COMMAND_SERVE, "its key",
     AT(TEXT, server.network.key), .expects = "a file that can be read", .accepts = is_readable},
    {"help",         NULL,         ALL, "show this help",
     AT(SWITCH, wants_help), .letter = 'h'},
};
// clang-format on

enum { OPTION_COUNT = COUNT_OF(option_rows) + LIMIT_COUNT };

/* The rows above, and then one for each limit. */
static OptionRow row_at(size_t index) {
    if (index < COUNT_OF(option_rows)) {
        return option_rows[index];
    }
    size_t limit = index - COUNT_OF(option_rows);
    const LimitRow *row = &limit_rows[limit];
    return (OptionRow){row->flag,
                       "N",
                       limit <= LIMIT_BEHAVIOURS ? READERS : COMMAND_SERVE,
                       row->unit,
                       AT(WHOLE, server.limits.of) + limit * sizeof(int64_t),
                       .minimum = 1,
                       .maximum = (double)row->maximum,
                       .shown_default = (double)row->default_value};
}

/* ---- Parsing ---- */

/* getopt returns an option's letter, or else this plus its index. */
enum { FIRST_ROW_CODE = 256 };

static bool store(Options *options, const OptionRow *row, const char *text) {
    void *member = (char *)options + row->offset;
    switch (row->type) {
    case OPTION_SWITCH:
        *(bool *)member = true;
        return true;
    case OPTION_TEXT:
        *(const char **)member = text;
        return *text != '\0';
    case OPTION_TEXTS:
        ARRAY_PUSH(*(Strings *)member, text);
        return *text != '\0';
    case OPTION_TOKEN:
        free(*(char **)member);
        *(char **)member = memory_copy_text(text);
        return access_is_token(text);
    case OPTION_WHOLE:
        return read_whole(text, (uint64_t)row->maximum, member) &&
               *(int64_t *)member >= (int64_t)row->minimum;
    case OPTION_NUMBER:
        return read_number(text, row->minimum, row->maximum, member);
    case OPTION_SECONDS: {
        double seconds = 0;
        bool is_valid = read_number(text, 0, YEAR_SECONDS, &seconds);
        *(BmlTime *)member = is_valid ? time_from_seconds(seconds) : 0;
        return is_valid;
    }
    default:
        return row->set(options, text);
    }
}

static bool apply(Options *options, const OptionRow *row, const char *text) {
    if (!(row->commands & options->command)) {
        fprintf(stderr, "bmld: this command does not take --%s\n", row->name);
    } else if (store(options, row, text) && (!row->accepts || row->accepts(text))) {
        return true;
    } else if (row->variable) {
        fprintf(stderr, "bmld: --%s and %s take %s\n", row->name, row->variable, row->expects);
    } else if (row->expects) {
        fprintf(stderr, "bmld: --%s takes %s, not \"%s\"\n", row->name, row->expects, text);
    } else {
        fprintf(stderr, "bmld: --%s takes a %s from %.0f to %.0f, not \"%s\"\n", row->name,
                row->type == OPTION_WHOLE ? "whole number" : "number", row->minimum, row->maximum,
                text);
    }
    return false;
}

static bool read_environment(Options *options) {
    for (const OptionRow *row = option_rows; row < option_rows + COUNT_OF(option_rows); row++) {
        const char *text =
            row->variable && (row->commands & options->command) ? getenv(row->variable) : NULL;
        if (text && !apply(options, row, text)) {
            return false;
        }
    }
    return true;
}

/* getopt would print a mistyped flag's value too, and that may be a token. */
static void explain_bad_flag(const char *flag, bool lacks_value) {
    const char letter[] = {'-', (char)optopt, '\0'};
    flag = strncmp(flag, "--", 2) == 0 && (optopt == 0 || optopt >= FIRST_ROW_CODE || lacks_value)
               ? flag
               : letter;
    fprintf(stderr,
            lacks_value ? "bmld: option '%.*s' needs a value\n"
                        : "bmld: unrecognized option '%.*s'\n",
            (int)strcspn(flag, "="), flag);
}

static bool read_flags(int count, char **arguments, Options *options) {
    struct option flags[OPTION_COUNT + 1] = {{0}};
    for (size_t i = 0; i < OPTION_COUNT; i++) {
        OptionRow row = row_at(i);
        flags[i] = (struct option){row.name, row.operand ? required_argument : no_argument, NULL,
                                   row.letter ? row.letter : FIRST_ROW_CODE + (int)i};
    }
    for (int code = 0; (code = getopt_long(count, arguments, ":ho:", flags, NULL)) != -1;) {
        if (code == '?' || code == ':') {
            explain_bad_flag(arguments[optind - 1], code == ':');
            return false;
        }
        size_t index = 0;
        while (flags[index].val != code) {
            index++;
        }
        OptionRow row = row_at(index);
        bool is_applied = apply(options, &row, optarg);
        if (row.variable) {
            memset(optarg, '*', strlen(optarg)); /* or `ps` would show it */
        }
        if (!is_applied) {
            return false;
        }
    }
    options->operands = arguments + optind;
    options->operand_count = count - optind;
    return true;
}

/* Why the options contradict each other, or NULL. */
static const char *conflict_in(const Options *options) {
    const NetworkOptions *server = &options->server.network;
    const Access *access = &server->access;
    if (options->overrides && (options->command != COMMAND_RIG || options->operand_count == 0)) {
        return "--overrides needs an avatar to apply to";
    }
    if (options->command == COMMAND_RENDER && options->faces.count > 1) {
        return "render takes one --face";
    }
    if (!server->certificate != !server->key) {
        return "--tls-cert and --tls-key go together";
    }
    if (access->watch_token &&
        (!access->send_token || strcmp(access->send_token, access->watch_token) == 0)) {
        return "a watch token needs a different send token beside it";
    }
    return NULL;
}

bool options_parse(Command command, int count, char **arguments, Options *options) {
    *options = (Options){command,
                         .server = {{"127.0.0.1", .port = 8765},
                                    .voice_workers = DEFAULT_VOICE_WORKERS,
                                    .limits = limits_default()},
                         .character = DEFAULT_CHARACTER,
                         .settings.life = -1,
                         .settings.expressivity = -1,
                         .duration = BML_NEVER};
    if (!read_environment(options) || !read_flags(count, arguments, options)) {
        return false;
    }
    ARRAY_PUSH(options->server.network.access.hosts, options->server.network.host);
    const char *conflict = conflict_in(options);
    if (conflict) {
        fprintf(stderr, "bmld: %s\n", conflict);
    }
    return !conflict;
}

void options_clear(Options *options) {
    Access *access = &options->server.network.access;
    free(options->avatars.items);
    free(options->faces.items);
    free(options->voices.items);
    ARRAY_FOREACH(target, options->server.vmc) {
        vmc_target_clear(target);
    }
    free(options->server.vmc.items);
    settings_clear(&options->settings);
    free(access->origins.items);
    free(access->hosts.items);
    free(access->send_token);
    free(access->watch_token);
}

void options_describe(FILE *out, unsigned commands) {
    const int column = 31;
    for (size_t i = 0; i < OPTION_COUNT; i++) {
        OptionRow row = row_at(i);
        if (!(row.commands & commands)) {
            continue;
        }
        int used = row.letter ? fprintf(out, "  -%c, ", row.letter) : fprintf(out, "      ");
        used += fprintf(out, "--%s %s", row.name, row.operand ? row.operand : "");
        fprintf(out, "%*s%s", column - used, "", row.about);
        if (row.variable) {
            fprintf(out, " ($%s)", row.variable);
        } else if (row.shown_default > 0) {
            fprintf(out, " (%.0f)", row.shown_default);
        }
        fputc('\n', out);
    }
}
