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
    COMMAND_SCHEMA = 8,
    COMMAND_RIG = 16,
    COMMAND_CONVERT = 32,
} Command;

typedef struct {
    const char *argument;  /* FILE or NAME=FILE */
    const char *overrides; /* a file, or NULL */
} AvatarOption;

typedef ARRAY(const char *) Folders;

typedef struct {
    ServerOptions server; /* the other commands share its limits on a message */
    double fps;           /* 0 if it was not given */
    uint64_t seed;
    bool has_seed, no_idle;
    double life; /* negative if it was not given */
    Folders gestures, signs;
    cJSON *targets; /* as in a Setup */
    const char *wav;
    const char *character;
    BmlTime from;
    BmlTime duration;                /* BML_NEVER if it was not given */
    const char *output;              /* NULL for standard output */
    const struct FileFormat *format; /* NULL if it was not given */
    ARRAY(AvatarOption) avatars;
    ARRAY(const char *) faces; /* each a built-in name, FILE or NAME=FILE */
    const char *overrides;     /* given before any avatar, and so for the first */
    bool wants_json, wants_help;
    char **operands;
    int operand_count;
} Options;
