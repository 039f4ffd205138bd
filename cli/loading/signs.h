/* --signs: a folder of SiGML files. */
#pragma once

#include "server/server.h"

/* Adds them to the dictionary. A file that cannot be used is left out, with a warning. Returns
 * false, after saying why on standard error, if the folder gives no sign at all. */
bool signs_load(Resources *resources, const char *folder);

/* Prints what cannot be played of every sign, and a count. */
void signs_check(const BmlContext *context);
