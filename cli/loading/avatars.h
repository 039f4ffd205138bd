/* Loads avatars and 2D faces into the catalog, and their files into the assets. */
#pragma once

#include "cli/options/options.h"

/* Each adds what the options give, in order, and then what is built in; or returns false after
 * saying why on standard error. The avatars of `recorded` are taken if the options give none. */
bool avatars_load(Resources *resources, const Options *options, const RunSettings *recorded);
bool faces_load(Resources *resources, const Options *options);
