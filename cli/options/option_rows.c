#include "cli/options/option_rows.h"

#include "base/clock.h"
#include "cli/export/format.h"
#include "server/protocol/request.h"
#include "server/protocol/route.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>

enum { LARGEST_PORT = 65535, YEAR_SECONDS = 366 * 24 * 60 * 60 };

bool option_read_whole(const char *text, uint64_t largest, uint64_t *whole) {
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
    options->server.network.host = text;
    return *text != '\0';
}

static bool set_port(Options *options, const char *text) {
    uint64_t port = 0;
    bool valid = option_read_whole(text, LARGEST_PORT, &port);
    options->server.network.port = valid ? (int)port : 0;
    return valid;
}

static bool set_fps(Options *options, const char *text) {
    return read_number(text, MIN_FPS, MAX_FPS, &options->fps);
}

static bool read_time(const char *text, BmlTime *time) {
    double seconds = 0;
    bool valid = read_number(text, 0, YEAR_SECONDS, &seconds);
    *time = valid ? time_from_seconds(seconds) : 0;
    return valid;
}

static bool set_duration(Options *options, const char *text) {
    return read_time(text, &options->duration);
}

static bool set_from(Options *options, const char *text) {
    return read_time(text, &options->from);
}

static bool set_character(Options *options, const char *text) {
    options->character = text;
    return route_is_name(text);
}

static bool set_seed(Options *options, const char *text) {
    options->has_seed = true;
    return option_read_whole(text, UINT64_MAX, &options->seed);
}

static bool set_no_idle(Options *options, const char *text) {
    (void)text;
    return options->no_idle = true;
}

static bool set_life(Options *options, const char *text) {
    return read_number(text, 0, 1, &options->life);
}

static bool add_gestures(Options *options, const char *text) {
    ARRAY_PUSH(options->gestures, text);
    return *text != '\0';
}

static bool add_signs(Options *options, const char *text) {
    ARRAY_PUSH(options->signs, text);
    return *text != '\0';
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
    is_valid = is_valid && !rest && setup_add_target(&options->targets, name, position);
    cJSON_Delete(position);
    free(name);
    return is_valid;
}

static bool set_wav(Options *options, const char *text) {
    options->wav = text;
    return *text != '\0';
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

static bool set_recording(Options *options, const char *text) {
    options->server.recording = text;
    return *text != '\0';
}

static bool add_origin(Options *options, const char *text) {
    ARRAY_PUSH(options->server.network.access.origins, text);
    return access_is_origin(text);
}

static bool add_host(Options *options, const char *text) {
    ARRAY_PUSH(options->server.network.access.hosts, text);
    return *text && !strchr(text, '/');
}

static bool set_token(char **token, const char *text) {
    free(*token);
    *token = memory_copy_text(text);
    return access_is_token(text);
}

static bool set_send_token(Options *options, const char *text) {
    return set_token(&options->server.network.access.send_token, text);
}

static bool set_watch_token(Options *options, const char *text) {
    return set_token(&options->server.network.access.watch_token, text);
}

static bool set_insecure(Options *options, const char *text) {
    (void)text;
    return options->server.network.access.is_insecure = true;
}

static bool set_certificate(Options *options, const char *text) {
    options->server.network.certificate = text;
    return access(text, R_OK) == 0;
}

static bool set_key(Options *options, const char *text) {
    options->server.network.key = text;
    return access(text, R_OK) == 0;
}

static bool set_json(Options *options, const char *text) {
    (void)text;
    return options->wants_json = true;
}

static bool set_help(Options *options, const char *text) {
    (void)text;
    return options->wants_help = true;
}

enum {
    PLAYERS = COMMAND_SERVE | COMMAND_RENDER,
    READERS = PLAYERS | COMMAND_CHECK | COMMAND_CONVERT,
    ALL = READERS | COMMAND_SCHEMA | COMMAND_RIG
};

// clang-format off
#define TOKEN_RULE "1 to 256 ASCII characters with no spaces"

const OptionRow option_rows[] = {
    {"host",     0,   "HOST", COMMAND_SERVE,  set_host,     "a name or an address", .about = "the address to listen on (127.0.0.1)"},
    {"port",     0,   "PORT", COMMAND_SERVE,  set_port,     "a whole number from 0 to 65535", .about = "the port to listen on (8765); 0 picks a free one"},
    {"avatar",   0,   "FILE", PLAYERS,        add_avatar,   "a file's name", .about = "a GLB, glTF or VRM, or NAME=FILE; may be repeated (the built-in one)"},
    {"overrides", 0,  "FILE", PLAYERS | COMMAND_RIG, set_overrides, "one file for each avatar", .about = "corrections to the rig of the avatar before it"},
    {"face",     0,   "FACE", READERS,        add_face, "emoji, pig or a file's name", .about = "a 2D face: emoji, pig, a definition's FILE, or NAME=FILE"},
    {"gestures", 0,   "DIR",  READERS | COMMAND_SCHEMA, add_gestures, "a folder's name", .about = "add each NAME.json there to the named gestures; may be repeated"},
    {"target",   0,   "NAME=X,Y,Z", PLAYERS | COMMAND_CHECK, add_target, "a name and three numbers of metres, such as door=1,1.5,2", .about = "place a target for every character; may be repeated"},
    {"json",     0,   NULL,   COMMAND_RIG,    set_json,     "", .about = "print the report as JSON"},
    {"fps",      0,   "FPS",  PLAYERS,        set_fps,      "a number from 1 to 1000", .about = "frames a second (60)"},
    {"duration", 0,   "S",    COMMAND_RENDER, set_duration, "a number of seconds, from 0 to a year", .about = "seconds to render (until the last block has eased out)"},
    {"from",     0,   "S",    COMMAND_RENDER, set_from,     "a number of seconds, from 0 to a year", .about = "the time of the first frame (0)"},
    {"character", 0,  "NAME", COMMAND_RENDER | COMMAND_CHECK, set_character, "a character's name", .about = "the character to play, of a recording's (default)"},
    {"seed",     0,   "N",    PLAYERS,        set_seed,     "a whole number from 0 to 2^64 - 1", .about = "the seed of all randomness (0)"},
    {"signs",    0,   "DIR",  READERS,        add_signs,    "a folder's name", .about = "add the SiGML files there to the dictionary of signs; may be repeated"},
    {"life",     0,   "AMOUNT", PLAYERS,      set_life,     "a number from 0 to 1", .about = "how much characters breathe, sway and look about (1)"},
    {"no-idle",  0,   NULL,   PLAYERS,        set_no_idle,  "", .about = "do nothing that no message asked for, not even blink"},
    {"output",   'o', "FILE", COMMAND_RENDER, set_output,   "a file's name", .about = "write to FILE, in the format of its extension; for a folder, into that folder"},
    {"format",   0,   "FORMAT", COMMAND_RENDER, set_format, FILE_FORMAT_NAMES, .about = FILE_FORMAT_NAMES ", whatever the output's name (jsonl)"},
    {"vmc",      0,   "HOST:PORT", COMMAND_SERVE, add_vmc,  "HOST:PORT or CHARACTER=HOST:PORT, such as 127.0.0.1:39539", .about = "send a character there by VMC, or CHARACTER=HOST:PORT; may be repeated"},
    {"expressions", 0, "SET", PLAYERS,        set_expressions, "presets, arkit or both", .about = "presets, arkit or both (presets in a .vrma, both by VMC)"},
    {"wav",      0,   "FILE", COMMAND_RENDER, set_wav,      "a file's name", .about = "also write the voice to FILE, in step with the frames"},
    {"record",   0,   "FILE", COMMAND_SERVE,  set_recording, "a file's name", .about = "write what arrives to FILE, for render to replay"},
    {"allow-origin", 0, "ORIGIN", COMMAND_SERVE, add_origin, "an origin such as https://example.org, or null, or *", .about = "let in pages from there too; may be repeated (loopback's)"},
    {"allow-host", 0, "NAME", COMMAND_SERVE,  add_host,     "a host's name, or *", .about = "answer to that name too; may be repeated (localhost and addresses)"},
    {"send-token", 0, "TOKEN", COMMAND_SERVE, set_send_token, TOKEN_RULE, .about = "let only its holders send, and watch", .variable = "BMLD_SEND_TOKEN"},
    {"watch-token", 0, "TOKEN", COMMAND_SERVE, set_watch_token, TOKEN_RULE, .about = "let its holders watch too", .variable = "BMLD_WATCH_TOKEN"},
    {"insecure", 0,   NULL,   COMMAND_SERVE,  set_insecure, "", .about = "listen beyond loopback without a token"},
    {"tls-cert", 0,   "FILE", COMMAND_SERVE,  set_certificate, "a file that can be read", .about = "serve TLS with this PEM certificate, followed by its chain"},
    {"tls-key",  0,   "FILE", COMMAND_SERVE,  set_key,      "a file that can be read", .about = "its key"},
    {"help",     'h', NULL,   ALL,            set_help,     "", .about = "show this help"},
};
// clang-format on
