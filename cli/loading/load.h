/* Loads what a command needs from the disk: avatars, faces, gestures, signs and pages. */
#pragma once

#include "cli/options/options.h"

/* These return false after saying why on standard error. Clear the resources either way.
 * `recorded` is NULL, or else a recording's settings, which supply whatever the options do not.
 * Loading fails too if standard output is one of the inputs. */
bool resources_load(const Options *options, const RunSettings *recorded, Resources *resources);

/* Adds the installed pages to the assets, or else those in the folder "web" beside the program. */
bool resources_add_pages(Resources *resources);

/* Prints what cannot be played in each file of signs, and a count of the clean files. */
void signs_check(BmlContext *context);
