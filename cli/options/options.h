/* The command line: a table of the options, their parsing and their help. */
#pragma once

#include "server/server.h"

#include <stdio.h>

enum { EXIT_USAGE = 2 };

/* Bits, so that an option can belong to several. */
typedef enum {
    COMMAND_SERVE = 1,
    COMMAND_RENDER = 2,
    COMMAND_CHECK = 4,
    COMMAND_SCHEMA = 8,
    COMMAND_RIG = 16,
    COMMAND_CONVERT = 32,
    COMMAND_PLAN = 64,
    COMMAND_VOICES = 128,
} Command;

typedef struct {
    const char *argument;  /* FILE or NAME=FILE */
    const char *overrides; /* a file, or NULL */
} AvatarOption;

typedef struct {
    Command command;
    ServerOptions server; /* other commands use its limits on a message */
    RunSettings settings; /* unless given, its fps is 0, and its life and expressivity negative */
    bool has_seed;
    const char *wav;
    const char *character;
    BmlTime from;
    BmlTime duration;                /* BML_NEVER if it was not given */
    const char *output;              /* NULL for standard output */
    const struct FileFormat *format; /* NULL if it was not given */
    ARRAY(AvatarOption) avatars;
    Strings faces; /* each a built-in name, FILE or NAME=FILE */
    Strings voices;
    const char *overrides; /* given before any avatar, and so for the first */
    bool wants_json, wants_help;
    char **operands;
    int operand_count;
} Options;

/* `arguments` begins with the command's name. Returns false after saying what is wrong on standard
 * error. Clear the options either way. */
bool options_parse(Command command, int count, char **arguments, Options *options);
void options_clear(Options *options);

/* Prints one line for each option that any of `commands` takes. */
void options_describe(FILE *out, unsigned commands);
