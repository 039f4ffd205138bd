/* What a command reads from the disk before it starts: avatars, and the viewer's pages. */
#pragma once

#include "cli/options.h"

typedef struct {
    Wardrobe wardrobe; /* the avatars as they were given, and then the built-in one */
    Assets assets;
} Belongings;

/* These return false after saying why on standard error. Clear the belongings either way. */
bool belongings_load(const Options *options, Belongings *belongings);

/* Adds the files in the folder "web" beside the program, if it is there. */
bool belongings_add_pages(Belongings *belongings);

void belongings_clear(Belongings *belongings);
