/* Loading the folders of --gestures. */
#pragma once

#include "libbml.h"

/* Each NAME.json in it becomes the gesture NAME. Returns false after saying why not. */
bool gestures_load(BmlContext *context, const char *folder);
