#include "cli/options/parse.h"

#include "cli/options/option_rows.h"

#include "server/protocol/route.h"

#include <getopt.h>
#include <inttypes.h>
#include <string.h>

/* getopt's codes: a letter, or a row's index, or a limit's, each from its own start. */
enum { FIRST_ROW_CODE = 256, FIRST_LIMIT_CODE = FIRST_ROW_CODE + OPTION_ROW_COUNT };

static int code_of(const OptionRow *row) {
    return row->letter ? row->letter : FIRST_ROW_CODE + (int)(row - option_rows);
}

static unsigned commands_of(Limit limit) {
    return COMMAND_SERVE |
           (limit <= LIMIT_BEHAVIOURS ? COMMAND_RENDER | COMMAND_CHECK | COMMAND_CONVERT : 0);
}

static bool is_taken(Command command, unsigned commands, const char *name) {
    if (!(commands & command)) {
        fprintf(stderr, "bmld: this command does not take --%s\n", name);
    }
    return commands & command;
}

static bool set_limit(Options *options, Limit limit, const char *text) {
    const LimitRow *row = &limit_rows[limit];
    uint64_t value = 0;
    if (!option_read_whole(text, (uint64_t)row->most, &value) || value == 0) {
        fprintf(stderr, "bmld: --%s takes a whole number from 1 to %" PRId64 ", not \"%s\"\n",
                row->flag, row->most, text);
        return false;
    }
    options->server.limits.of[limit] = (int64_t)value;
    return true;
}

static bool set_row(Options *options, const OptionRow *row, const char *text) {
    if (row->set(options, text)) {
        return true;
    }
    if (row->variable) {
        fprintf(stderr, "bmld: --%s and %s take %s\n", row->name, row->variable, row->expects);
    } else {
        fprintf(stderr, "bmld: --%s takes %s, not \"%s\"\n", row->name, row->expects, text);
    }
    return false;
}

static bool apply(Command command, int code, Options *options) {
    if (code >= FIRST_LIMIT_CODE) {
        Limit limit = (Limit)(code - FIRST_LIMIT_CODE);
        return is_taken(command, commands_of(limit), limit_rows[limit].flag) &&
               set_limit(options, limit, optarg);
    }
    for (const OptionRow *row = option_rows; row < option_rows + OPTION_ROW_COUNT; row++) {
        if (code_of(row) == code) {
            bool applied =
                is_taken(command, row->commands, row->name) && set_row(options, row, optarg);
            if (row->variable) {
                memset(optarg, '*', strlen(optarg)); /* or `ps` would show it */
            }
            return applied;
        }
    }
    return false;
}

static bool read_environment(Command command, Options *options) {
    for (const OptionRow *row = option_rows; row < option_rows + OPTION_ROW_COUNT; row++) {
        const char *text =
            row->variable && (row->commands & command) ? getenv(row->variable) : NULL;
        if (text && !set_row(options, row, text)) {
            return false;
        }
    }
    return true;
}

/* getopt would print a mistyped flag's value too, and that may be a token. */
static void complain_of(const char *flag, bool lacks_value) {
    const char letter[] = {'-', (char)optopt, '\0'};
    flag = strncmp(flag, "--", 2) == 0 && (optopt == 0 || optopt >= FIRST_ROW_CODE || lacks_value)
               ? flag
               : letter;
    fprintf(stderr,
            lacks_value ? "bmld: option '%.*s' needs a value\n"
                        : "bmld: unrecognized option '%.*s'\n",
            (int)strcspn(flag, "="), flag);
}

static bool read_flags(Command command, int count, char **arguments, Options *options) {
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
            complain_of(arguments[optind - 1], code == ':');
            return false;
        }
        if (!apply(command, code, options)) {
            return false;
        }
    }
    options->operands = arguments + optind;
    options->operand_count = count - optind;
    return true;
}

/* What is wrong with the options together, or NULL. */
static const char *conflict_in(Command command, const Options *options) {
    const NetworkOptions *server = &options->server.network;
    const Access *access = &server->access;
    if (options->overrides && (command != COMMAND_RIG || options->operand_count == 0)) {
        return "--overrides needs an avatar to apply to";
    }
    if (command == COMMAND_RENDER && options->faces.count > 1) {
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
    *options = (Options){.server = {{"127.0.0.1", .port = 8765}, .limits = limits_usual()},
                         .character = DEFAULT_CHARACTER,
                         .life = -1,
                         .duration = BML_NEVER};
    if (!read_environment(command, options) || !read_flags(command, count, arguments, options)) {
        return false;
    }
    ARRAY_PUSH(options->server.network.access.hosts, options->server.network.host);
    const char *conflict = conflict_in(command, options);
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
            fprintf(out, "%s (%" PRId64 ")\n", limit_rows[limit].unit, limit_rows[limit].usual);
        }
    }
}
