/* Plays an input on the same Instance that the daemon uses, with a clock that jumps from each
 * deadline to the next. */
#pragma once

#include "cli/export/capture.h"
#include "cli/options/options.h"
#include "cli/playback/input.h"

/* Where the output goes. Each pointer may be NULL. */
typedef struct {
    FILE *lines;     /* gets what a subscriber would; if NULL, warnings go to standard error */
    Capture *frames; /* only if `lines` is NULL; playback stops once this is past its limit */
    Capture *sound;
    BmlTime end; /* is set to the time at which playback stopped */
} Playback;

/* Returns false, after saying why on standard error or among the lines, if anything in the input
 * got an error. */
bool play_input(const Options *options, const Resources *resources, Input *input,
                Playback *playback);
