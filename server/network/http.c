/* A POST carries one message and gets its reply. Each connection serves one request. */
#include "bml/bounds.h"
#include "server/network/route.h"
#include "server/network/session.h"
#include "server/wire/replies.h"

#include <stdio.h>
#include <string.h>

enum { MAX_HEAD_BYTES = 256, MAX_HEADER_VALUE_BYTES = 32, LINGER_SECONDS = 2 };

static const char file_advice[] = "no such file; bmld serves its pages, the model at a rig's "
                                  "avatar.url, and the buffers and images that the model names";

static const char *phrase_of(int status) {
    static const struct {
        int status;
        const char *phrase;
    } phrases[] = {
        {HTTP_STATUS_OK, "OK"},
        {HTTP_STATUS_NOT_FOUND, "Not Found"},
        {HTTP_STATUS_METHOD_NOT_ALLOWED, "Method Not Allowed"},
        {HTTP_STATUS_LENGTH_REQUIRED, "Length Required"},
        {HTTP_STATUS_REQ_ENTITY_TOO_LARGE, "Content Too Large"},
        {HTTP_STATUS_SERVICE_UNAVAILABLE, "Service Unavailable"},
    };
    for (size_t i = 0; i < COUNT_OF(phrases); i++) {
        if (phrases[i].status == status) {
            return phrases[i].phrase;
        }
    }
    return "Bad Request";
}

bool http_send_bytes(struct lws *socket, Packet *packet) {
    int sent =
        lws_write(socket, (unsigned char *)packet_text(packet), packet->length, LWS_WRITE_HTTP);
    packet_release(packet);
    return sent >= 0;
}

/* Takes over `body`, which may be NULL. A newline follows it, for the sake of terminals. */
static void send_response(struct lws *socket, int status, bool allows_get, Packet *body) {
    if (!body) {
        http_send_bytes(socket,
                        packet_of_text("HTTP/1.1 204 No Content\r\nConnection: close\r\n\r\n"));
        return;
    }
    size_t capacity = MAX_HEAD_BYTES + body->length;
    Packet *response = packet_create(capacity);
    response->length = (size_t)snprintf(
        packet_text(response), capacity,
        "HTTP/1.1 %d %s\r\nContent-Type: application/json\r\nX-Content-Type-Options: nosniff\r\n"
        "Content-Length: %zu\r\nAllow: %sPOST\r\nConnection: close\r\n\r\n%.*s\n",
        status, phrase_of(status), body->length + 1, allows_get ? "GET, HEAD, " : "",
        (int)body->length, packet_text(body));
    packet_release(body);
    http_send_bytes(socket, response);
}

static Packet *error_body(const char *reason) {
    return reply_error(NULL, (Issues){&(BmlIssue){"", reason}, 1});
}

void http_send_error(struct lws *socket, int status, const char *reason) {
    send_response(socket, status, false, error_body(reason));
}

static Verdict refuse(Call call, int status, const char *reason) {
    call.session->is_settled = true;
    call.session->status = status;
    call.session->response = error_body(reason);
    lws_callback_on_writable(call.socket);
    return KEEP_OPEN;
}

static Verdict refuse_as_too_long(Call call) {
    BmlMessage *refusal = message_create_too_long();
    refuse(call, HTTP_STATUS_REQ_ENTITY_TOO_LARGE, refusal->report.issues.items[0].message);
    bml_message_destroy(refusal);
    return KEEP_OPEN;
}

static bool has_header(Call call, enum lws_token_indexes header) {
    return lws_hdr_total_length(call.socket, header) > 0;
}

Verdict http_begin(Call call) {
    const char *character = route_character(call.bytes);
    char length[MAX_HEADER_VALUE_BYTES] = "";
    if (call.session->link || call.session->is_settled) {
        return KEEP_OPEN;
    }
    call.session->is_post = has_header(call, WSI_TOKEN_POST_URI);
    const Asset *asset = assets_find_requested(call.switchboard->assets, call.bytes);
    bool wants_a_file = has_header(call, WSI_TOKEN_GET_URI) || has_header(call, WSI_TOKEN_HEAD_URI);
    call.session->names_a_file = asset != NULL;
    if (asset && wants_a_file) {
        return download_begin(call, asset);
    }
    if (!character) {
        return refuse(call, HTTP_STATUS_NOT_FOUND, wants_a_file ? file_advice : route_advice);
    }
    if (!call.session->is_post) {
        return refuse(call, HTTP_STATUS_METHOD_NOT_ALLOWED,
                      assets_find(call.switchboard->assets, "/")
                          ? "this is bmld; connect with a WebSocket, or POST a message"
                          : "this is bmld; connect with a WebSocket, or POST a message. For the "
                            "viewer, run scripts/build-web, which needs Node, and restart");
    }
    call.session->is_chunked = has_header(call, WSI_TOKEN_HTTP_TRANSFER_ENCODING);
    if (!call.session->is_chunked &&
        lws_hdr_copy(call.socket, length, sizeof length, WSI_TOKEN_HTTP_CONTENT_LENGTH) <= 0) {
        return refuse(call, HTTP_STATUS_LENGTH_REQUIRED,
                      "a POST needs a body, with a Content-Length or in chunks");
    }
    if (strtoull(length, NULL, 10) > MAX_MESSAGE_BYTES) {
        return refuse_as_too_long(call);
    }
    if (has_header(call, WSI_TOKEN_HTTP_EXPECT)) {
        http_send_bytes(call.socket, packet_of_text("HTTP/1.1 100 Continue\r\n\r\n"));
    }
    call.session->link = link_open(call.switchboard->exchange, call.socket, character, true);
    return KEEP_OPEN;
}

Verdict http_complete(Call call) {
    if (call.session->link && !call.session->is_settled) {
        session_post(call);
        call.session->is_settled = true;
    }
    return KEEP_OPEN;
}

Verdict http_receive(Call call) {
    Session *session = call.session;
    for (Piece input = {call.bytes, call.length}; input.length > 0 && !session->is_settled;) {
        Piece data = input;
        if (session->is_chunked) {
            data = chunks_take(&session->chunks, &input);
        } else {
            input.length = 0;
        }
        if (!session_gather(session, data.bytes, data.length)) {
            refuse_as_too_long(call);
        } else if (session->chunks.state == CHUNKS_BROKEN) {
            refuse(call, HTTP_STATUS_BAD_REQUEST, "the body's chunks are malformed");
        } else if (session->chunks.state == CHUNKS_OVER) {
            http_complete(call);
        }
    }
    return KEEP_OPEN;
}

/* A refused POST is left for its client to close. Hanging up on a body that is still coming would
 * reset the connection before the client had read why. */
Verdict http_write(Call call) {
    Session *session = call.session;
    if (session->asset) {
        return download_write(call);
    }
    int status = session->link && !session->response ? link_status(session->link) : session->status;
    if (session->has_said_last || (status == 0 && !call.switchboard->is_closing)) {
        return call.switchboard->is_closing ? HANG_UP : KEEP_OPEN;
    }
    bool more = false;
    if (status == 0) {
        http_send_error(call.socket, HTTP_STATUS_SERVICE_UNAVAILABLE, "bmld is shutting down");
    } else {
        send_response(call.socket, status, session->names_a_file,
                      session->response ? packet_retain(session->response)
                                        : link_take(session->link, &more));
    }
    session->has_said_last = true;
    if (!session->response || !session->is_post) {
        return HANG_UP;
    }
    lws_set_timeout(call.socket, PENDING_TIMEOUT_USER_OK, LINGER_SECONDS);
    return KEEP_OPEN;
}
