/* The network thread: libwebsockets on its own poll loop, which is the cheapest way to run it. */
#pragma once

#include "server/network/assets.h"
#include "server/network/exchange.h"
#include "server/network/options.h"

typedef struct Network Network;

/* Listens and starts the thread. Returns NULL, after saying why on standard error, if it cannot. */
Network *network_start(const NetworkOptions *options, Exchange *exchange, const Assets *assets);

/* "HOST:PORT", valid until network_stop. */
const char *network_address(const Network *network);

/* Sends what is queued, closes every link with a close frame, and frees everything. Peers that do
 * not answer within a second are cut off. NULL is allowed. */
void network_stop(Network *network);
