/* The network thread: libwebsockets on its own poll loop, which is the cheapest way to run it. */
#pragma once

#include "server/network/access.h"
#include "server/network/assets.h"

typedef struct {
    const char *host;              /* a name or an address */
    int port;                      /* 0 picks a free one */
    const char *certificate, *key; /* PEM files; both NULL without TLS */
    Access access;
} NetworkOptions;

typedef struct Network Network;

/* Listens and starts the thread. Returns NULL, after saying why on standard error, if it cannot. */
Network *network_start(const NetworkOptions *options, MessageBus *bus, const Assets *assets);

/* "HOST:PORT", valid until network_stop. */
const char *network_address(const Network *network);

/* Sends what is queued, closes every WebSocket with a close frame, and frees everything. Peers that
 * do not answer within a second are disconnected. NULL is allowed. */
void network_stop(Network *network);
