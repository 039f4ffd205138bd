/* Keeps a worker process running, and puts one request to it at a time. Nothing here blocks. */
#pragma once

#include "libbml.h"

#include <uv.h>

typedef struct Booth {
    uv_loop_t *loop;
    struct Worker *worker; /* NULL if there is none */
    uv_timer_t watchdog;
    bool is_busy;

    /* `line` ends in a NUL, and is borrowed. Its data is NULL if the worker failed. */
    void (*on_answer)(struct Booth *booth, BmlBytes line);
} Booth;

/* A booth must not be moved once initialised. */
void booth_init(Booth *booth, uv_loop_t *loop, void (*on_answer)(Booth *, BmlBytes));

/* No answer comes after this. Let the loop finish. */
void booth_close(Booth *booth);

/* Takes over `text`, a line. It must not be busy. One answer follows, from the loop. */
void booth_ask(Booth *booth, char *text);
