/* Loads avatars and 2D faces into the catalog, and their files into the assets. */
#pragma once

#include "cli/options/options.h"

/* Each adds what the options give, in order, and then what is built in. Files are served under
 * `folder`, from access_private_folder. They return false after saying why on standard error. */

/* Takes the avatars of `recorded` if the options give none. */
bool avatars_load(Resources *resources, const char *folder, const Options *options,
                  const RunSettings *recorded);
bool faces_load(Resources *resources, const char *folder, const Options *options);
