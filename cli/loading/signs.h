/* --signs: a folder of SiGML files. */
#pragma once

#include "libbml.h"

/* Adds them to the dictionary. A file that cannot be used is left out, with a warning. Returns
 * false, after saying why on standard error, if the folder gives no sign at all. */
bool signs_load(BmlContext *context, const char *folder);

/* Prints what cannot be played of every sign, and a count. */
void signs_check(BmlContext *context);
