/* The daemon's entry point, and what it needs to start. */
#pragma once

#include "server/engine/resources.h"
#include "server/network/network.h"
#include "server/vmc.h"

typedef struct {
    NetworkOptions network;
    const char *recording; /* a file, or NULL */
    ARRAY(VmcTarget) vmc;
    Expressions expressions; /* 0 for the default */
    int64_t voice_workers;   /* the most that run */
    Limits limits;
} ServerOptions;

/* Prints its address, and serves until SIGINT or SIGTERM. Returns false, after saying why on
 * standard error, if it cannot start. */
bool server_run(const ServerOptions *options, const Resources *resources);
