/* WebSocket connections: the handlers of libwebsockets' events. */
#pragma once

#include "server/network/session.h"

EventResult websocket_confirm(SocketEvent event);
EventResult websocket_open(SocketEvent event);
EventResult websocket_receive(SocketEvent event);
EventResult websocket_write(SocketEvent event);
EventResult websocket_peer_closes(SocketEvent event);
EventResult websocket_closed(SocketEvent event);
