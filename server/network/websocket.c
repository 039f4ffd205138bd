#include "server/network/route.h"
#include "server/network/session.h"

_Static_assert(PACKET_HEADROOM >= LWS_PRE, "packets have room for the frame header");

enum { MAX_PATH_BYTES = 128 };

/* The path is readable only during the handshake. */
static const char *character_of(struct lws *socket, char path[MAX_PATH_BYTES]) {
    return lws_hdr_copy(socket, path, MAX_PATH_BYTES, WSI_TOKEN_GET_URI) > 0 ? route_character(path)
                                                                             : NULL;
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
    if (!character_of(call.socket, path)) {
        http_send_error(call.socket, HTTP_STATUS_NOT_FOUND, route_advice);
        return REFUSED_UPGRADE;
    }
    return KEEP_OPEN;
}

Verdict websocket_open(Call call) {
    char path[MAX_PATH_BYTES];
    const char *character = character_of(call.socket, path);
    if (!character || call.switchboard->is_closing) {
        return HANG_UP;
    }
    call.session->link = link_open(call.switchboard->exchange, call.socket, character, false);
    return KEEP_OPEN;
}

static void refuse(Session *session, BmlMessage *refusal) {
    link_post(session->link, refusal);
    session_discard(session);
    session->is_settled = true;
}

Verdict websocket_receive(Call call) {
    Session *session = call.session;
    if (call.switchboard->is_closing) {
        return KEEP_OPEN;
    }
    if (!session->is_settled && lws_frame_is_binary(call.socket)) {
        refuse(session,
               message_create_refusal("this is a binary message; send JSON as a text message"));
    }
    if (!session->is_settled && !session_gather(session, call.bytes, call.length)) {
        refuse(session, message_create_too_long());
    }
    if (lws_is_final_fragment(call.socket)) {
        if (!session->is_settled) {
            session_post(call);
        }
        session->is_settled = false;
    }
    return KEEP_OPEN;
}

static bool send_packet(struct lws *socket, Packet *packet) {
    bool sent = lws_write(socket, (unsigned char *)packet_text(packet), packet->length,
                          LWS_WRITE_TEXT) >= 0;
    packet_release(packet);
    return sent;
}

/* With lws_close_reason, the socket is closed without waiting for the peer's answer. If the peer is
 * still sending, that resets the connection, and it loses its last replies. */
static void send_close_frame(struct lws *socket) {
    enum { FINAL_CLOSE = 0x88, CODE_BYTES = 2, CODE = LWS_CLOSE_STATUS_GOINGAWAY };
    unsigned char frame[LWS_PRE + 2 + CODE_BYTES] = {
        [LWS_PRE] = FINAL_CLOSE, CODE_BYTES, CODE >> 8, CODE & 0xFF};
    lws_write(socket, frame + LWS_PRE, sizeof frame - LWS_PRE, LWS_WRITE_HTTP);
}

Verdict websocket_write(Call call) {
    bool is_closing = call.switchboard->is_closing;
    bool more = false;
    Packet *packet = link_take(call.session->link, &more);
    if (packet && !send_packet(call.socket, packet)) {
        return HANG_UP;
    }
    if (more || (packet && is_closing)) {
        lws_callback_on_writable(call.socket);
    } else if (is_closing && !call.session->has_said_last) {
        call.session->has_said_last = true;
        send_close_frame(call.socket);
    }
    return KEEP_OPEN;
}

/* libwebsockets answers a close frame, unless this one is the answer to ours. */
Verdict websocket_peer_closes(Call call) {
    return call.session->has_said_last ? HANG_UP : KEEP_OPEN;
}
