/* The named characters, each woken by a timer of its own when it has something to send. */
#pragma once

#include "server/exchange.h"

typedef struct {
    uv_loop_t *loop;
    Stage stage;
    BmlOptions options;
    uint64_t epoch_nanoseconds; /* all clocks start with the daemon, so frames fall due together */
    void *by_name;              /* a tsearch tree of roles */
} Cast;

/* A cast must not be moved once initialised. */
void cast_init(Cast *cast, uv_loop_t *loop, Stage stage, BmlOptions options);

/* Acts on one piece of mail from the network. Characters are made on first use. */
void cast_handle(Cast *cast, Mail *mail);

/* Interrupts every block and closes the timers. Call cast_clear once the loop has finished. */
void cast_stop(Cast *cast);
void cast_clear(Cast *cast);
