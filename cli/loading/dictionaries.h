/* Loads the folders of --gestures and --signs into a context. */
#pragma once

#include "libbml.h"

/* Each NAME.json becomes the gesture NAME. Returns false, after saying why on standard error, if
 * any cannot be used. */
bool gestures_load(BmlContext *context, const char *folder);

/* A SiGML file that cannot be used is left out, with a warning. Returns false, after saying why on
 * standard error, if none can be used. */
bool signs_load(BmlContext *context, const char *folder);

/* Prints what cannot be played in each file of signs, and a count of the clean files. */
void signs_check(BmlContext *context);
