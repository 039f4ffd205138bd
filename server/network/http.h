/* HTTP: files, /healthz, /metrics, and POSTs, each of which carries one message and gets its reply.
 * A connection gets one response, and is then closed. */
#pragma once

#include "server/network/session.h"

/* The handlers of libwebsockets' events. */
EventResult http_begin(SocketEvent event);
EventResult http_receive(SocketEvent event);
EventResult http_complete(SocketEvent event);
EventResult http_write(SocketEvent event);

/* Answers a WebSocket handshake with an `error` message. */
EventResult http_refuse_upgrade(SocketEvent event, HttpStatus status, const char *reason);

/* For Network's `asset_hashes`. The caller frees the result. */
uint64_t *http_hash_assets(const Assets *assets);
