#include "server/network/websocket.h"

#include "server/common/log.h"
#include "server/network/http.h"

#include <string.h>
#include <sys/ioctl.h>

_Static_assert(PACKET_HEADROOM >= LWS_PRE, "packets have room for the frame header");

enum { MAX_PATH_BYTES = 128, MAX_PACKETS_AT_ONCE = 32, MAX_DEFERRED_WRITES = 256 };

/* The path is readable only during the handshake. */
static const char *character_of(struct lws *socket, char path[MAX_PATH_BYTES]) {
    return lws_hdr_copy(socket, path, MAX_PATH_BYTES, WSI_TOKEN_GET_URI) > 0 ? route_character(path)
                                                                             : NULL;
}

/* This is the last event in which a refusal can have an HTTP status. */
EventResult websocket_confirm(SocketEvent event) {
    char path[MAX_PATH_BYTES];
    if (strcasecmp(event.bytes, "websocket") != 0) {
        /* Java and `curl --http2` offer an upgrade to "h2c" with any request. libwebsockets cannot
         * decline it, but serves plain HTTP if the name is changed to one that it does not know. */
        event.bytes[0] = '-';
        return KEEP_OPEN;
    }
    const char *character = character_of(event.socket, path);
    if (!character) {
        return http_refuse_upgrade(event, STATUS_NOT_FOUND, route_not_found);
    }
    Refusal refusal =
        access_check(event.network->access, event.socket, ENDPOINT_CHARACTER, character).refusal;
    return refusal.status == STATUS_OK
               ? KEEP_OPEN
               : http_refuse_upgrade(event, refusal.status, refusal.cause.text);
}

/* Access is checked again, because websocket_confirm had no session in which to keep the result. */
EventResult websocket_open(SocketEvent event) {
    char path[MAX_PATH_BYTES];
    const char *character = character_of(event.socket, path);
    if (!character || event.network->is_closing) {
        return CLOSE_SOCKET;
    }
    AccessResult result =
        access_check(event.network->access, event.socket, ENDPOINT_CHARACTER, character);
    if (result.refusal.status != STATUS_OK) {
        return CLOSE_SOCKET;
    }
    event.session->connection =
        connection_open(event.network->bus, event.socket, character, false, result.may_send);
    event.session->opened = uptime();
    event.session->peer = access_peer(event.socket);
    log_event("connected", "peer=%s character=%s may=%s", event.session->peer.text,
              log_quote(character).text, result.may_send ? "send" : "watch");
    return KEEP_OPEN;
}

EventResult websocket_closed(SocketEvent event) {
    const Session *session = event.session;
    if (session && session->connection) {
        log_event("disconnected", "peer=%s character=%s seconds=%.1f", session->peer.text,
                  log_quote(session->connection->character).text,
                  time_to_seconds(uptime() - session->opened));
    }
    return session_end(event);
}

EventResult websocket_receive(SocketEvent event) {
    Session *session = event.session;
    if (event.network->is_closing) {
        return KEEP_OPEN;
    }
    session->is_being_read = true;
    if (!session->is_input_done && lws_frame_is_binary(event.socket)) {
        session_post(event, "this is a binary message; send JSON as a text message");
    }
    if (!session->is_input_done) {
        Refusal refusal = session_append(session, (BmlBytes){event.bytes, event.length});
        if (refusal.status != STATUS_OK) {
            session_post(event, refusal.cause.text);
        }
    }
    if (lws_is_final_fragment(event.socket)) {
        if (!session->is_input_done) {
            session_post(event, NULL);
        }
        session->is_input_done = false;
        lws_validity_confirmed(event.socket);
    }
    return KEEP_OPEN;
}

/* Written by hand, because lws_close_reason closes the socket without waiting for the peer's close
 * frame. If the peer is still sending, that resets the connection, and it loses its last replies.
 */
static void send_close_frame(struct lws *socket, CloseCode code) {
    enum { FINAL_CLOSE = 0x88, CODE_BYTES = 2 };
    unsigned char frame[LWS_PRE + 2 + CODE_BYTES] = {
        [LWS_PRE] = FINAL_CLOSE, CODE_BYTES, (unsigned char)(code >> 8), code & 0xFF};
    lws_write(socket, frame + LWS_PRE, sizeof frame - LWS_PRE, LWS_WRITE_HTTP);
}

/* If a client sends and closes without reading, the first reply resets the connection, and
 * libwebsockets reads nothing after a failed write. So writes are deferred until what has arrived,
 * up to a megabyte, has been read. */
static bool has_more_to_read(SocketEvent event) {
    int unread = 0;
    if (event.session->is_being_read && !event.network->is_closing) {
        ioctl(lws_get_socket_fd(event.socket), FIONREAD, &unread);
    }
    event.session->is_being_read = false;
    event.session->deferred_writes = unread > 0 ? event.session->deferred_writes + 1 : 0;
    return unread > 0 && event.session->deferred_writes <= MAX_DEFERRED_WRITES;
}

/* Each call costs a poll of every socket, so several packets are sent at once. */
EventResult websocket_write(SocketEvent event) {
    if (has_more_to_read(event)) {
        lws_callback_on_writable(event.socket);
        return KEEP_OPEN;
    }
    Outgoing outgoing;
    int count = 0;
    do {
        outgoing = connection_take(event.session->connection);
        Packet *packet = outgoing.packet;
        if (packet && !socket_send(event.socket, packet,
                                   packet->is_binary ? LWS_WRITE_BINARY : LWS_WRITE_TEXT)) {
            return CLOSE_SOCKET;
        }
    } while (outgoing.has_more && ++count < MAX_PACKETS_AT_ONCE &&
             !lws_send_pipe_choked(event.socket));
    CloseCode close_code = event.network->is_closing ? CLOSE_GOING_AWAY : outgoing.close_code;
    if (outgoing.has_more || (outgoing.packet && close_code)) {
        lws_callback_on_writable(event.socket);
    } else if (close_code && !event.session->has_sent_last) {
        event.session->has_sent_last = true;
        lws_rx_flow_control(event.socket, 1); /* to read the peer's close frame */
        send_close_frame(event.socket, close_code);
    }
    return KEEP_OPEN;
}

/* libwebsockets answers a close frame, unless this one is the answer to ours. */
EventResult websocket_peer_closes(SocketEvent event) {
    return event.session->has_sent_last ? CLOSE_SOCKET : KEEP_OPEN;
}
