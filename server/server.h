/* The daemon. */
#pragma once

#include "server/assets.h"
#include "server/wardrobe.h"

typedef struct {
    const char *host; /* a name or an address */
    int port;         /* 0 picks a free one */
    double fps;
    BmlOptions character;
    BmlDialect dialect;
} ServerOptions;

/* Prints its address, and serves until SIGINT or SIGTERM. Returns false, after saying why on
 * standard error, if it cannot listen. */
bool server_run(const ServerOptions *options, const Wardrobe *wardrobe, const Assets *assets);
