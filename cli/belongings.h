/* What a command reads from the disk before it starts: avatars, faces, and the viewer's pages. */
#pragma once

#include "cli/options.h"

typedef struct {
    Wardrobe wardrobe; /* those that were given, in order, and then those that are built in */
    BmlDialect dialect;
    Assets assets;
} Belongings;

/* These return false after saying why on standard error. Clear the belongings either way. */
bool belongings_load(const Options *options, Belongings *belongings);

/* Adds the files in the folder "web" beside the program, if it is there. */
bool belongings_add_pages(Belongings *belongings);

void belongings_clear(Belongings *belongings);
