/* Playing an input on the daemon's own actor, by a clock that jumps from deadline to deadline. */
#pragma once

#include "cli/export/capture.h"
#include "cli/options/options.h"
#include "cli/playback/input.h"

/* What to keep of it. Each pointer may be NULL. */
typedef struct {
    FILE *lines;     /* for all that a subscriber gets; without it, warnings go to standard error */
    Capture *frames; /* only without lines; playing stops once this is past its limit */
    Capture *sound;
    BmlTime end; /* is set to the time that it got to */
} Playing;

/* Returns false, after saying why on standard error or among the lines, if anything in the input
 * got an error. */
bool play_input(const Options *options, const Resources *resources, Input *input, Playing *playing);
