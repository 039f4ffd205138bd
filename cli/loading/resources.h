/* What a command reads from the disk before it starts: avatars, faces, and the viewer's pages. */
#pragma once

#include "cli/options/options.h"

/* These return false after saying why on standard error. Clear the belongings either way.
 * `recorded` is NULL, or else a recording's set-up, for whatever the options leave unsaid. */
bool resources_load(const Options *options, const Setup *recorded, Resources *resources);

/* Adds the files in the folder "web" beside the program, if it is there. */
bool resources_add_pages(Resources *resources);

void resources_clear(Resources *resources);
