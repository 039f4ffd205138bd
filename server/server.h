/* The daemon. */
#pragma once

#include "bml/model/message.h"
#include "bml/sigml/dictionary.h"
#include "server/assets.h"
#include "server/engine/catalog.h"
#include "server/journal/recording.h"
#include "server/limits.h"
#include "server/network/access.h"
#include "server/portable/vmc.h"

typedef struct {
    const char *host;              /* a name or an address */
    int port;                      /* 0 picks a free one */
    const char *certificate, *key; /* PEM files; both NULL without TLS */
    const char *recording;         /* a file, or NULL */
    ARRAY(VmcTarget) vmc;
    Expressions expressions; /* 0 for the usual ones */
    Access access;
    Limits limits;
} ServerOptions;

/* All that is read from the disk before the daemon starts. */
typedef struct {
    Setup setup;
    BmlContext context;
    Lexicon gestures;
    Dictionary signs;
    Catalog catalog; /* those that were given, in order, and then those that are built in */
    Assets assets;
} Resources;

/* Prints its address, and serves until SIGINT or SIGTERM. Returns false, after saying why on
 * standard error, if it cannot start. */
bool server_run(const ServerOptions *options, const Resources *resources);
