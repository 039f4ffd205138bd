/* The built-in voice, flite's slt. flite is not thread-safe, and exits on an internal error, so the
 * daemon runs it in a worker process, `bmld voice`. That answers each line of its input with a
 * `chunk` message on one line, which is parsed and recorded in the same way as a client's audio. */
#pragma once

#include "libbml.h"

#define WORKER_COMMAND "voice"

/* The line that asks for a sentence. The caller frees it. */
char *worker_request(const BmlSentence *sentence);

/* The caller destroys the result. */
BmlMessage *worker_parse_answer(const char *line);

/* The process's main loop. It returns when its input ends. */
void worker_run(void);

/* Synthesizes in the calling process, for commands that may block. `user` is not used. */
BmlSynthesizer worker_synthesize_here;
