/* Reading one character's messages out of a recording. It goes a line at a time, so a recording
 * may be of any size. */
#pragma once

#include "cli/playback/input.h"

/* Reads the rest of `file`, whose first line has been read. Returns false after saying why. */
bool replay_read(Input *input, FILE *file, const BmlContext *context, const char *character);
