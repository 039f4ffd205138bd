/* The command line, read and checked. */
#pragma once

#include "server/server.h"

#include <stdio.h>

enum { EXIT_USAGE = 2 };

/* Bits, so that an option can belong to several. */
typedef enum {
    COMMAND_SERVE = 1,
    COMMAND_RENDER = 2,
    COMMAND_CHECK = 4,
    COMMAND_SCHEMA = 8
} Command;

typedef struct {
    ServerOptions server; /* `render` shares its rate and its character's options */
    BmlTime duration;     /* BML_NEVER if it was not given */
    const char *output;   /* NULL for standard output */
    bool wants_help;
    char **operands;
    int operand_count;
} Options;

/* `arguments` begins with the command's name. Returns false after saying what is wrong. */
bool options_parse(Command command, int count, char **arguments, Options *options);

/* One line for each option of any of `commands`. */
void options_describe(FILE *out, unsigned commands);
