#include "server/common/log.h"
#include "server/network/gate.h"
#include "server/network/response.h"
#include "server/protocol/route.h"

#include <string.h>
#include <sys/ioctl.h>

_Static_assert(PACKET_HEADROOM >= LWS_PRE, "packets have room for the frame header");

enum { MAX_PATH_BYTES = 128, MOST_PACKETS_AT_ONCE = 32, MOST_WRITES_PUT_OFF = 256 };

/* The path is readable only during the handshake. */
static const char *character_of(struct lws *socket, char path[MAX_PATH_BYTES]) {
    return lws_hdr_copy(socket, path, MAX_PATH_BYTES, WSI_TOKEN_GET_URI) > 0 ? route_character(path)
                                                                             : NULL;
}

static Verdict refuse_upgrade(Call call, Status status, const char *reason) {
    response_send(call.socket, &(Session){0}, response_of_error(status, reason));
    return REFUSED_UPGRADE;
}

/* The one place where a refusal can still carry an HTTP status. */
Verdict websocket_confirm(Call call) {
    char path[MAX_PATH_BYTES];
    if (strcasecmp(call.bytes, "websocket") != 0) {
        /* Java and `curl --http2` offer "h2c" with any request. libwebsockets has no way to
         * decline, but serves the request as it is if the offer no longer reads so. */
        call.bytes[0] = '-';
        return KEEP_OPEN;
    }
    const char *character = character_of(call.socket, path);
    if (!character) {
        return refuse_upgrade(call, STATUS_NOT_FOUND, route_advice);
    }
    Pass pass = gate_check(call, ERRAND_CHARACTER, character);
    return pass.status == STATUS_OK ? KEEP_OPEN
                                    : refuse_upgrade(call, pass.status, pass.cause.text);
}

/* There was no session yet to keep the confirmation's verdict in, so the gate is asked again. */
Verdict websocket_open(Call call) {
    char path[MAX_PATH_BYTES];
    const char *character = character_of(call.socket, path);
    if (!character || call.switchboard->is_closing) {
        return HANG_UP;
    }
    Pass pass = gate_check(call, ERRAND_CHARACTER, character);
    if (pass.status != STATUS_OK) {
        return HANG_UP;
    }
    Caller caller = {call.socket, character, .may_send = pass.right == RIGHT_SEND};
    call.session->link = connection_open(call.switchboard->exchange, caller);
    call.session->opened = uptime();
    call.session->peer = gate_peer(call.socket);
    log_event("connected", "peer=%s character=%s may=%s", call.session->peer.text,
              log_quote(character).text, caller.may_send ? "send" : "watch");
    return KEEP_OPEN;
}

Verdict websocket_closed(Call call) {
    const Session *session = call.session;
    if (session && session->link) {
        log_event("disconnected", "peer=%s character=%s seconds=%.1f", session->peer.text,
                  log_quote(session->link->character).text,
                  time_to_seconds(uptime() - session->opened));
    }
    return session_end(call);
}

static void refuse(Call call, const char *reason) {
    session_post_refusal(call, reason);
    call.session->is_settled = true;
}

Verdict websocket_receive(Call call) {
    Session *session = call.session;
    if (call.switchboard->is_closing) {
        return KEEP_OPEN;
    }
    session->is_being_read = true;
    if (!session->is_settled && lws_frame_is_binary(call.socket)) {
        refuse(call, "this is a binary message; send JSON as a text message");
    }
    if (!session->is_settled) {
        Objection objection = session_gather(call, (Piece){call.bytes, call.length});
        if (objection.status != STATUS_OK) {
            refuse(call, objection.cause.text);
        }
    }
    if (lws_is_final_fragment(call.socket)) {
        if (!session->is_settled) {
            session_post(call);
        }
        session->is_settled = false;
        lws_validity_confirmed(call.socket);
    }
    return KEEP_OPEN;
}

static bool send_packet(struct lws *socket, Packet *packet) {
    bool sent = lws_write(socket, (unsigned char *)packet_text(packet), packet->length,
                          packet->is_binary ? LWS_WRITE_BINARY : LWS_WRITE_TEXT) >= 0;
    packet_release(packet);
    return sent;
}

/* With lws_close_reason, the socket is closed without waiting for the peer's answer. If the peer is
 * still sending, that resets the connection, and it loses its last replies. */
static void send_close_frame(struct lws *socket, CloseCode code) {
    enum { FINAL_CLOSE = 0x88, CODE_BYTES = 2 };
    unsigned char frame[LWS_PRE + 2 + CODE_BYTES] = {
        [LWS_PRE] = FINAL_CLOSE, CODE_BYTES, (unsigned char)(code >> 8), code & 0xFF};
    lws_write(socket, frame + LWS_PRE, sizeof frame - LWS_PRE, LWS_WRITE_HTTP);
}

/* A client that sends and closes without reading resets the connection at the first reply, and
 * libwebsockets reads nothing after a write has failed. So up to a megabyte that has arrived is
 * read first. */
static bool has_more_to_read(Call call) {
    int unread = 0;
    if (call.session->is_being_read && !call.switchboard->is_closing) {
        ioctl(lws_get_socket_fd(call.socket), FIONREAD, &unread);
    }
    call.session->is_being_read = false;
    call.session->writes_put_off = unread > 0 ? call.session->writes_put_off + 1 : 0;
    return unread > 0 && call.session->writes_put_off <= MOST_WRITES_PUT_OFF;
}

/* Waiting to be called again costs a poll of every socket, so a few packets go at once. */
Verdict websocket_write(Call call) {
    if (has_more_to_read(call)) {
        lws_callback_on_writable(call.socket);
        return KEEP_OPEN;
    }
    Outgoing outgoing;
    int count = 0;
    do {
        outgoing = connection_take(call.session->link);
        if (outgoing.packet && !send_packet(call.socket, outgoing.packet)) {
            return HANG_UP;
        }
    } while (outgoing.has_more && ++count < MOST_PACKETS_AT_ONCE &&
             !lws_send_pipe_choked(call.socket));
    CloseCode farewell = call.switchboard->is_closing ? CLOSE_GOING_AWAY : outgoing.farewell;
    if (outgoing.has_more || (outgoing.packet && farewell)) {
        lws_callback_on_writable(call.socket);
    } else if (farewell && !call.session->has_said_last) {
        call.session->has_said_last = true;
        lws_rx_flow_control(call.socket, 1); /* for the answer */
        send_close_frame(call.socket, farewell);
    }
    return KEEP_OPEN;
}

/* libwebsockets answers a close frame, unless this one is the answer to ours. */
Verdict websocket_peer_closes(Call call) {
    return call.session->has_said_last ? HANG_UP : KEEP_OPEN;
}
