/* Each option of the command line: its name, who takes it, its help, and how it is read. */
#pragma once

#include "cli/options/options.h"

typedef struct {
    const char *name;
    char letter;
    const char *operand; /* NULL for a switch */
    unsigned commands;
    bool (*set)(Options *, const char *); /* false if the text is not what `expects` says */
    const char *expects, *about;
    const char *variable; /* for a secret, which is never printed: the environment's name for it */
} OptionRow;

enum { OPTION_ROW_COUNT = 30 };

extern const OptionRow option_rows[OPTION_ROW_COUNT];

/* Digits alone, for a number up to `largest`. */
bool option_read_whole(const char *text, uint64_t largest, uint64_t *whole);
