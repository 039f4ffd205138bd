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
        http_send_error(call.socket, HTTP_STATUS_BAD_REQUEST,
                        "only WebSocket upgrades are served; use HTTP/1.1");
        return REFUSED_UPGRADE;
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
    if (!session->is_settled && lws_frame_is_binary(call.socket)) {
        refuse(session,
               message_create_refusal("this is a binary message; send JSON as a text message"));
    }
    if (!session->is_settled && !session_gather(session, call.bytes, call.length)) {
        refuse(session, message_create_too_long());
    }
    if (lws_is_final_fragment(call.socket)) {
        if (!session->is_settled) {
            session_post(session);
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

Verdict websocket_write(Call call) {
    static unsigned char farewell[] = "bmld is shutting down";
    bool is_closing = call.switchboard->is_closing;
    bool more = false;
    Packet *packet = link_take(call.session->link, &more);
    if (!packet && is_closing) {
        lws_close_reason(call.socket, LWS_CLOSE_STATUS_GOINGAWAY, farewell, sizeof farewell - 1);
        return HANG_UP;
    }
    if (packet && !send_packet(call.socket, packet)) {
        return HANG_UP;
    }
    if (more || is_closing) {
        lws_callback_on_writable(call.socket);
    }
    return KEEP_OPEN;
}
