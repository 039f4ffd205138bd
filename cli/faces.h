/* Loading 2D faces. */
#pragma once

#include "cli/options.h"

/* Adds the faces that were given, in order, and then the built-in ones whose names are still free.
 * Returns false after saying why on standard error. */
bool faces_load(const Options *options, Wardrobe *wardrobe, Assets *assets);
