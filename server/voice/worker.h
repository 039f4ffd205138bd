/* The protocol of the voice's own process, `bmld voice`. It answers each line of its input with a
 * `chunk` message on one line, so its speech is read and recorded as any client's audio is. */
#pragma once

#include "libbml.h"

#define WORKER_COMMAND "voice"

/* The line that asks for a sentence. The caller frees it. */
char *worker_request(const BmlSentence *sentence);

/* The caller destroys the result. */
BmlMessage *worker_parse_answer(const char *line);

/* The process's main loop. It returns when its input ends. */
void worker_run(void);

/* The same voice in this process, for commands that may wait for it. `user` is not used. */
BmlSynthesizer worker_synthesize_here;
