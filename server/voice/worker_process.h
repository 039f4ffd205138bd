/* Keeps a worker process running, and puts one request to it at a time. Nothing here blocks. */
#pragma once

#include "libbml.h"

#include <uv.h>

typedef struct WorkerProcess {
    uv_loop_t *loop;
    struct Worker *worker; /* NULL if there is none */
    uv_timer_t watchdog;
    bool is_busy;

    /* `line` ends in a NUL, and is borrowed. Its data is NULL if the worker failed. */
    void (*on_answer)(struct WorkerProcess *worker_process, BmlBytes line);
} WorkerProcess;

/* A booth must not be moved once initialised. */
void worker_process_init(WorkerProcess *worker_process, uv_loop_t *loop,
                         void (*on_answer)(WorkerProcess *, BmlBytes));

/* No answer comes after this. Let the loop finish. */
void worker_process_close(WorkerProcess *worker_process);

/* Takes over `text`, a line. It must not be busy. One answer follows, from the loop. */
void worker_process_ask(WorkerProcess *worker_process, char *text);
