/* A voice worker is the process `bmld voice`, whose arguments are the values of --voice. It answers
 * one request at a time, and each line of its output begins with a WorkerLine. */
#pragma once

#include "libbml.h"

#define WORKER_COMMAND "voice"

typedef enum {
    WORKER_VOICES = '=', /* it has started, and has these voices, as JSON */
    WORKER_PART =
        '+', /* it waits for an engine; a `chunk` that is a part of the answer, or nothing */
    WORKER_ANSWER = '.',  /* the `chunk` that ends the answer */
    WORKER_FAILURE = '!', /* in place of the voices or of an answer: the cause */
} WorkerLine;

/* What to write to a worker's input. The caller frees the data. */
BmlBytes worker_encode_request(const BmlVoiceRequest *request);

/* The process's main loop. It returns when its input ends. */
void worker_run(const char *const *flags, size_t count);
