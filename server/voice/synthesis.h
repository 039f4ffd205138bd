/* The built-in voice: flite's slt. It is not for two threads, and exits on an internal error, so
 * the daemon runs it only in a worker process. */
#pragma once

#include "bml/speech/chunk.h"

/* Takes a line of prose_sentence. The clip has the sound, its phonemes, and a timing for each word.
 * The same words always give the same clip. The caller clears it. */
Chunk synthesize(const char *sentence);
