/* The daemon's entry point, and what it needs to start. */
#pragma once

#include "server/common/limits.h"
#include "server/engine/catalog.h"
#include "server/engine/settings.h"
#include "server/network/network.h"
#include "server/vmc.h"

typedef struct {
    NetworkOptions network;
    const char *recording; /* a file, or NULL */
    ARRAY(VmcTarget) vmc;
    Expressions expressions; /* 0 for the default */
    Limits limits;
} ServerOptions;

/* Everything that is read from the disk before a command starts. */
typedef struct {
    RunSettings settings;
    BmlDialect dialect;
    BmlContext *context;
    Catalog catalog; /* what was given, in order, and then what is built in */
    Assets assets;
} Resources;

/* Prints its address, and serves until SIGINT or SIGTERM. Returns false, after saying why on
 * standard error, if it cannot start. */
bool server_run(const ServerOptions *options, const Resources *resources);
