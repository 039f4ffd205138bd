/* Loading the folders of --gestures. */
#pragma once

#include "server/server.h"

/* Each NAME.json in it becomes the gesture NAME. Returns false after saying why not. */
bool gestures_load(Resources *resources, const char *folder);
