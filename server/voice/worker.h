/* The voice's own process, `bmld voice`. It answers each line of its input with a `chunk` message
 * on one line, so what it says is read and recorded as any client's audio is. */
#pragma once

#include <stdbool.h>

#define WORKER_COMMAND "voice"

/* The line for a sentence of prose_sentence. The caller frees it. */
char *worker_request(const char *sentence, bool is_last);

/* Until its input ends. */
void worker_run(void);
