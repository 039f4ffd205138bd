/* Loading 2D faces. */
#pragma once

#include "cli/options/options.h"

/* Adds the faces that were given, in order, and then the built-in ones whose names are still free.
 * Their art is served in the private `folder`. Returns false after saying why on standard error. */
bool faces_load(Resources *resources, const char *folder, const Options *options);
