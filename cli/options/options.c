#include "cli/options/options.h"

#include "cli/export/format.h"
#include "server/protocol/route.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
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

/* ---- Setters, each for one member of Options ---- */

static bool set_true(void *member, const char *text) {
    (void)text;
    return *(bool *)member = true;
}

static bool set_text(void *member, const char *text) {
    *(const char **)member = text;
    return *text != '\0';
}

static bool add_text(void *member, const char *text) {
    ARRAY_PUSH(*(Strings *)member, text);
    return *text != '\0';
}

static bool set_name(void *member, const char *text) {
    return set_text(member, text) && route_is_name(text);
}

static bool set_readable(void *member, const char *text) {
    return set_text(member, text) && access(text, R_OK) == 0;
}

static bool set_output(void *member, const char *text) {
    *(const char **)member = strcmp(text, "-") == 0 ? NULL : text;
    return *text != '\0';
}

static bool add_origin(void *member, const char *text) {
    return add_text(member, text) && access_is_origin(text);
}

static bool add_host(void *member, const char *text) {
    return add_text(member, text) && !strchr(text, '/');
}

static bool set_token(void *member, const char *text) {
    free(*(char **)member);
    *(char **)member = memory_copy_text(text);
    return access_is_token(text);
}

static bool set_port(void *member, const char *text) {
    uint64_t port = 0;
    bool valid = read_whole(text, LARGEST_PORT, &port);
    *(int *)member = valid ? (int)port : 0;
    return valid;
}

static bool set_fps(void *member, const char *text) {
    return read_number(text, MIN_FPS, MAX_FPS, member);
}

static bool set_fraction(void *member, const char *text) {
    return read_number(text, 0, 1, member);
}

static bool set_time(void *member, const char *text) {
    double seconds = 0;
    bool valid = read_number(text, 0, YEAR_SECONDS, &seconds);
    *(BmlTime *)member = valid ? time_from_seconds(seconds) : 0;
    return valid;
}

static bool set_format(void *member, const char *text) {
    return (*(const FileFormat **)member = file_format_named(text)) != NULL;
}

static bool set_expressions(void *member, const char *text) {
    static const char *const names[] = {[EXPRESSIONS_PRESETS] = "presets",
                                        [EXPRESSIONS_ARKIT] = "arkit",
                                        [EXPRESSIONS_BOTH] = "both"};
    for (Expressions set = EXPRESSIONS_PRESETS; set <= EXPRESSIONS_BOTH; set++) {
        if (strcasecmp(text, names[set]) == 0) {
            *(Expressions *)member = set;
            return true;
        }
    }
    return false;
}

static bool add_target(void *member, const char *text) {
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
    is_valid = is_valid && !rest && settings_add_target(member, name, position);
    cJSON_Delete(position);
    free(name);
    return is_valid;
}

/* ---- Setters that take the whole of Options, at offset 0 ---- */

static bool set_seed(void *member, const char *text) {
    Options *options = member;
    options->has_seed = true;
    return read_whole(text, UINT64_MAX, &options->seed);
}

static bool add_vmc(void *member, const char *text) {
    Options *options = member;
    VmcTarget target;
    bool valid = vmc_target_read(text, &target);
    ARRAY_PUSH(options->server.vmc, target);
    return valid && (!target.character || route_is_name(target.character));
}

static bool add_avatar(void *member, const char *text) {
    Options *options = member;
    ARRAY_PUSH(options->avatars, (AvatarOption){text, options->overrides});
    options->overrides = NULL;
    return *text != '\0';
}

static bool set_overrides(void *member, const char *text) {
    Options *options = member;
    size_t count = options->avatars.count;
    const char **slot = count ? &options->avatars.items[count - 1].overrides : &options->overrides;
    bool is_first = !*slot;
    *slot = text;
    return is_first && *text != '\0';
}

/* ---- The table ---- */

typedef struct {
    const char *name;
    char letter;
    const char *operand; /* NULL for a switch */
    unsigned commands;
    bool (*set)(void *member, const char *text); /* false if the text is not as `expects` says */
    size_t offset;                               /* of the member in Options */
    const char *expects, *about;
    const char *variable; /* the environment variable of a secret, whose value is never printed */
} OptionRow;

enum {
    PLAYERS = COMMAND_SERVE | COMMAND_RENDER,
    READERS = PLAYERS | COMMAND_CHECK | COMMAND_CONVERT,
    ALL = READERS | COMMAND_SCHEMA | COMMAND_RIG
};

// clang-format off
#define AT(member) offsetof(Options, member)
#define TOKEN_RULE "1 to 256 ASCII characters with no spaces"

static const OptionRow option_rows[] = {
    {"host",         0,   "HOST",       COMMAND_SERVE, set_text, AT(server.network.host),
     "a name or an address", .about = "the address to listen on (127.0.0.1)"},
    {"port",         0,   "PORT",       COMMAND_SERVE, set_port, AT(server.network.port),
     "a whole number from 0 to 65535", .about = "the port to listen on (8765); 0 picks a free one"},
    {"avatar",       0,   "FILE",       PLAYERS, add_avatar, 0,
     "a file's name", .about = "a GLB, glTF or VRM, or NAME=FILE; may be repeated (the built-in one)"},
    {"overrides",    0,   "FILE",       PLAYERS | COMMAND_RIG, set_overrides, 0,
     "one file for each avatar", .about = "corrections to the rig of the avatar before it"},
    {"face",         0,   "FACE",       READERS, add_text, AT(faces),
     "emoji, pig or a file's name", .about = "a 2D face: emoji, pig, a definition's FILE, or NAME=FILE"},
    {"gestures",     0,   "DIR",        READERS | COMMAND_SCHEMA, add_text, AT(gestures),
     "a folder's name", .about = "add each NAME.json there to the named gestures; may be repeated"},
    {"target",       0,   "NAME=X,Y,Z", PLAYERS | COMMAND_CHECK, add_target, AT(targets),
     "a name and three numbers of metres, such as door=1,1.5,2", .about = "place a target for every character; may be repeated"},
    {"json",         0,   NULL,         COMMAND_RIG, set_true, AT(wants_json),
     "", .about = "print the report as JSON"},
    {"fps",          0,   "FPS",        PLAYERS, set_fps, AT(fps),
     "a number from 1 to 1000", .about = "frames a second (60)"},
    {"duration",     0,   "S",          COMMAND_RENDER, set_time, AT(duration),
     "a number of seconds, from 0 to a year", .about = "seconds to render (until the last block has eased out)"},
    {"from",         0,   "S",          COMMAND_RENDER, set_time, AT(from),
     "a number of seconds, from 0 to a year", .about = "the time of the first frame (0)"},
    {"character",    0,   "NAME",       COMMAND_RENDER | COMMAND_CHECK, set_name, AT(character),
     "a character's name", .about = "the character to play, of a recording's (default)"},
    {"seed",         0,   "N",          PLAYERS, set_seed, 0,
     "a whole number from 0 to 2^64 - 1", .about = "the seed of all randomness (0)"},
    {"signs",        0,   "DIR",        READERS, add_text, AT(signs),
     "a folder's name", .about = "add the SiGML files there to the dictionary of signs; may be repeated"},
    {"life",         0,   "AMOUNT",     PLAYERS, set_fraction, AT(life),
     "a number from 0 to 1", .about = "how much characters breathe, sway and look about (1)"},
    {"no-idle",      0,   NULL,         PLAYERS, set_true, AT(no_idle),
     "", .about = "do nothing that no message asked for, not even blink"},
    {"output",       'o', "FILE",       COMMAND_RENDER, set_output, AT(output),
     "a file's name", .about = "write to FILE, in the format of its extension; for a folder, into that folder"},
    {"format",       0,   "FORMAT",     COMMAND_RENDER, set_format, AT(format),
     FILE_FORMAT_NAMES, .about = FILE_FORMAT_NAMES ", whatever the output's name (jsonl)"},
    {"vmc",          0,   "HOST:PORT",  COMMAND_SERVE, add_vmc, 0,
     "HOST:PORT or CHARACTER=HOST:PORT, such as 127.0.0.1:39539", .about = "send a character there by VMC, or CHARACTER=HOST:PORT; may be repeated"},
    {"expressions",  0,   "SET",        PLAYERS, set_expressions, AT(server.expressions),
     "presets, arkit or both", .about = "presets, arkit or both (presets in a .vrma, both by VMC)"},
    {"wav",          0,   "FILE",       COMMAND_RENDER, set_text, AT(wav),
     "a file's name", .about = "also write the voice to FILE, in step with the frames"},
    {"record",       0,   "FILE",       COMMAND_SERVE, set_text, AT(server.recording),
     "a file's name", .about = "write what arrives to FILE, for render to replay"},
    {"allow-origin", 0,   "ORIGIN",     COMMAND_SERVE, add_origin, AT(server.network.access.origins),
     "an origin such as https://example.org, or null, or *", .about = "let in pages from there too; may be repeated (loopback's)"},
    {"allow-host",   0,   "NAME",       COMMAND_SERVE, add_host, AT(server.network.access.hosts),
     "a host's name, or *", .about = "answer to that name too; may be repeated (localhost and addresses)"},
    {"send-token",   0,   "TOKEN",      COMMAND_SERVE, set_token, AT(server.network.access.send_token),
     TOKEN_RULE, .about = "let only its holders send, and watch", .variable = "BMLD_SEND_TOKEN"},
    {"watch-token",  0,   "TOKEN",      COMMAND_SERVE, set_token, AT(server.network.access.watch_token),
     TOKEN_RULE, .about = "let its holders watch too", .variable = "BMLD_WATCH_TOKEN"},
    {"insecure",     0,   NULL,         COMMAND_SERVE, set_true, AT(server.network.access.is_insecure),
     "", .about = "listen beyond loopback without a token"},
    {"tls-cert",     0,   "FILE",       COMMAND_SERVE, set_readable, AT(server.network.certificate),
     "a file that can be read", .about = "serve TLS with this PEM certificate, followed by its chain"},
    {"tls-key",      0,   "FILE",       COMMAND_SERVE, set_readable, AT(server.network.key),
     "a file that can be read", .about = "its key"},
    {"help",         'h', NULL,         ALL, set_true, AT(wants_help),
     "", .about = "show this help"},
};
// clang-format on

/* ---- Parsing ---- */

enum { OPTION_ROW_COUNT = COUNT_OF(option_rows) };

/* getopt returns an option's letter, or else its index in its table plus one of these. */
enum { FIRST_ROW_CODE = 256, FIRST_LIMIT_CODE = FIRST_ROW_CODE + OPTION_ROW_COUNT };

static int code_of(const OptionRow *row) {
    return row->letter ? row->letter : FIRST_ROW_CODE + (int)(row - option_rows);
}

static unsigned commands_of(Limit limit) {
    return COMMAND_SERVE |
           (limit <= LIMIT_BEHAVIOURS ? COMMAND_RENDER | COMMAND_CHECK | COMMAND_CONVERT : 0);
}

static bool check_command(Command command, unsigned commands, const char *name) {
    if (!(commands & command)) {
        fprintf(stderr, "bmld: this command does not take --%s\n", name);
    }
    return commands & command;
}

static bool set_limit(Options *options, Limit limit, const char *text) {
    const LimitRow *row = &limit_rows[limit];
    uint64_t value = 0;
    if (!read_whole(text, (uint64_t)row->maximum, &value) || value == 0) {
        fprintf(stderr, "bmld: --%s takes a whole number from 1 to %" PRId64 ", not \"%s\"\n",
                row->flag, row->maximum, text);
        return false;
    }
    options->server.limits.of[limit] = (int64_t)value;
    return true;
}

static bool set_row(Options *options, const OptionRow *row, const char *text) {
    if (row->set((char *)options + row->offset, text)) {
        return true;
    }
    if (row->variable) {
        fprintf(stderr, "bmld: --%s and %s take %s\n", row->name, row->variable, row->expects);
    } else {
        fprintf(stderr, "bmld: --%s takes %s, not \"%s\"\n", row->name, row->expects, text);
    }
    return false;
}

static bool apply(int code, Options *options) {
    if (code >= FIRST_LIMIT_CODE) {
        Limit limit = (Limit)(code - FIRST_LIMIT_CODE);
        return check_command(options->command, commands_of(limit), limit_rows[limit].flag) &&
               set_limit(options, limit, optarg);
    }
    for (const OptionRow *row = option_rows; row < option_rows + OPTION_ROW_COUNT; row++) {
        if (code_of(row) == code) {
            bool applied = check_command(options->command, row->commands, row->name) &&
                           set_row(options, row, optarg);
            if (row->variable) {
                memset(optarg, '*', strlen(optarg)); /* or `ps` would show it */
            }
            return applied;
        }
    }
    return false;
}

static bool read_environment(Options *options) {
    for (const OptionRow *row = option_rows; row < option_rows + OPTION_ROW_COUNT; row++) {
        const char *text =
            row->variable && (row->commands & options->command) ? getenv(row->variable) : NULL;
        if (text && !set_row(options, row, text)) {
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
    struct option flags[OPTION_ROW_COUNT + LIMIT_COUNT + 1] = {{0}};
    for (int i = 0; i < OPTION_ROW_COUNT; i++) {
        const OptionRow *row = &option_rows[i];
        flags[i] = (struct option){row->name, row->operand ? required_argument : no_argument, NULL,
                                   code_of(row)};
    }
    for (int i = 0; i < LIMIT_COUNT; i++) {
        flags[OPTION_ROW_COUNT + i] =
            (struct option){limit_rows[i].flag, required_argument, NULL, FIRST_LIMIT_CODE + i};
    }
    for (int code = 0; (code = getopt_long(count, arguments, ":ho:", flags, NULL)) != -1;) {
        if (code == '?' || code == ':') {
            explain_bad_flag(arguments[optind - 1], code == ':');
            return false;
        }
        if (!apply(code, options)) {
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
    *options =
        (Options){command, .server = {{"127.0.0.1", .port = 8765}, .limits = limits_default()},
                  .character = DEFAULT_CHARACTER, .life = -1, .duration = BML_NEVER};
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
    ARRAY_FOREACH(target, options->server.vmc) {
        vmc_target_clear(target);
    }
    free(options->server.vmc.items);
    free(options->gestures.items);
    cJSON_Delete(options->targets);
    free(options->signs.items);
    free(access->origins.items);
    free(access->hosts.items);
    free(access->send_token);
    free(access->watch_token);
}

static void begin_help(FILE *out, char letter, const char *name, const char *operand) {
    const int column = 31;
    int used = letter ? fprintf(out, "  -%c, ", letter) : fprintf(out, "      ");
    used += fprintf(out, "--%s %s", name, operand ? operand : "");
    fprintf(out, "%*s", column - used, "");
}

void options_describe(FILE *out, unsigned commands) {
    for (const OptionRow *row = option_rows; row < option_rows + OPTION_ROW_COUNT; row++) {
        if (row->commands & commands) {
            begin_help(out, row->letter, row->name, row->operand);
            fprintf(out, row->variable ? "%s ($%s)\n" : "%s\n", row->about, row->variable);
        }
    }
    for (Limit limit = 0; limit < LIMIT_COUNT; limit++) {
        if (commands_of(limit) & commands) {
            begin_help(out, 0, limit_rows[limit].flag, "N");
            fprintf(out, "%s (%" PRId64 ")\n", limit_rows[limit].unit,
                    limit_rows[limit].default_value);
        }
    }
}
