/* The daemon. */
#pragma once

#include "server/common/limits.h"
#include "server/engine/catalog.h"
#include "server/engine/recording.h"
#include "server/network/assets.h"
#include "server/network/options.h"
#include "server/portable/vmc.h"

typedef struct {
    NetworkOptions network;
    const char *recording; /* a file, or NULL */
    ARRAY(VmcTarget) vmc;
    Expressions expressions; /* 0 for the usual ones */
    Limits limits;
} ServerOptions;

/* All that is read from the disk before the daemon starts. */
typedef struct {
    Setup setup;
    BmlDialect dialect;
    BmlContext *context;
    Catalog catalog; /* those that were given, in order, and then those that are built in */
    Assets assets;
} Resources;

/* Prints its address, and serves until SIGINT or SIGTERM. Returns false, after saying why on
 * standard error, if it cannot start. */
bool server_run(const ServerOptions *options, const Resources *resources);
