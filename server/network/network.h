/* The network thread: libwebsockets on its own poll loop, which is the cheapest way to run it. */
#pragma once

#include "server/common/assets.h"
#include "server/network/access.h"

typedef struct {
    const char *host;              /* a name or an address */
    int64_t port;                  /* 0 picks a free one */
    const char *certificate, *key; /* PEM files; both NULL without TLS */
    Access access;
} NetworkOptions;

typedef struct Network Network;

/* Listens and starts the thread. Returns NULL, after saying why on standard error, if it cannot. */
Network *network_start(const NetworkOptions *options, MessageBus *bus, const Assets *assets);

/* Prints where the daemon listens, and where its viewer is. */
void network_announce(const Network *network);

/* Sends what is queued, closes every WebSocket with a close frame, and frees everything. Peers that
 * do not answer within a second are disconnected. NULL is allowed. */
void network_stop(Network *network);
