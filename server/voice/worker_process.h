/* A voice worker's process, as the daemon sees it. Nothing here blocks. */
#pragma once

#include "server/voice/worker.h"

#include <uv.h>

typedef struct WorkerProcess WorkerProcess;

typedef struct {
    /* `text` is borrowed. */
    void (*on_line)(void *user, WorkerLine kind, const char *text);

    /* It has died, hung or failed to start, and is about to be freed. */
    void (*on_exit)(void *user);
    void *user;
} WorkerListener;

/* `flags` are the values of --voice. The listener is called only from the loop. The worker is
 * killed if it has not listed its voices in `patience_milliseconds`, unless that is 0. */
WorkerProcess *worker_process_start(uv_loop_t *loop, const char *const *flags, size_t count,
                                    uint64_t patience_milliseconds, WorkerListener listener);

/* Kills it. The listener is not called after this, and running the loop frees it. */
void worker_process_stop(WorkerProcess *worker);

/* It must have ended its last answer. It is killed if it stalls over this one. */
void worker_process_ask(WorkerProcess *worker, const BmlVoiceRequest *request);
