/* Keeps a voice worker process running, restarts it if it dies or hangs, and sends it one request
 * at a time. Nothing here blocks. */
#pragma once

#include "libbml.h"

#include <uv.h>

typedef struct Supervisor {
    uv_loop_t *loop;
    struct Worker *worker; /* NULL if there is none */
    uv_timer_t watchdog;
    bool is_busy;

    /* `line` is borrowed. It is NULL if the worker failed. */
    void (*on_answer)(struct Supervisor *supervisor, const char *line);
} Supervisor;

/* Starts a worker. A supervisor must not be moved once initialised. */
void supervisor_init(Supervisor *supervisor, uv_loop_t *loop,
                     void (*on_answer)(Supervisor *, const char *));

/* Kills the worker. No answer comes after this. Run the loop afterwards, to close the handles. */
void supervisor_close(Supervisor *supervisor);

/* Takes over `text`, one line. The supervisor must not be busy. Exactly one call of `on_answer`
 * follows, from the loop. */
void supervisor_request(Supervisor *supervisor, char *text);
