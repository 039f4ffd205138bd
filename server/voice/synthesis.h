/* The built-in voice: flite's slt. flite is not thread-safe, and exits on an internal error, so the
 * daemon runs it only in a worker process. */
#pragma once

#include "libbml.h"

/* Returns a `chunk` message on one line, with the audio, its phonemes, and a timing for each word.
 * The same words always give the same chunk. The caller frees it. */
char *synthesize(const BmlSentence *sentence);
