/* Routing HTTP requests. A POST carries one message, and gets its reply. */
#include "server/network/gate.h"
#include "server/network/response.h"
#include "server/protocol/route.h"

#include <string.h>

enum { MAX_HEADER_VALUE_BYTES = 32, LINGER_SECONDS = 2 };

static const BmlTime longest_healthy_pause = 5 * BML_SECOND;

static const char file_advice[] = "no such file; bmld serves its pages, the model at a rig's "
                                  "avatar.url, and the buffers and images that the model names";

static Verdict respond(Call call, Response response) {
    call.session->is_settled = true;
    call.session->response = response;
    lws_callback_on_writable(call.socket);
    return KEEP_OPEN;
}

static Verdict refuse(Call call, Status status, const char *reason) {
    return respond(call, response_of_error(status, reason));
}

static bool has_header(Call call, enum lws_token_indexes header) {
    return lws_hdr_total_length(call.socket, header) > 0;
}

/* If not, it has been refused. */
static bool admits(Call call, Pass pass) {
    call.session->origin = pass.origin;
    if (pass.status != STATUS_OK) {
        refuse(call, pass.status, pass.cause.text);
    }
    return pass.status == STATUS_OK;
}

/* ---- GET ---- */

static Verdict get_health(Call call) {
    const Metrics *metrics = &call.switchboard->exchange->quotas->metrics;
    if (uptime() - metrics->heartbeat > longest_healthy_pause) {
        return refuse(call, STATUS_UNAVAILABLE, "the characters are not being run");
    }
    return respond(call, (Response){STATUS_OK, "text/plain", packet_of_text("ok\n")});
}

static Verdict get_metrics(Call call) {
    if (admits(call, gate_check(call, ERRAND_METRICS, NULL))) {
        char *text = metrics_print(&call.switchboard->exchange->quotas->metrics);
        respond(call, (Response){STATUS_OK, "text/plain; version=0.0.4", packet_of_text(text)});
        free(text);
    }
    return KEEP_OPEN;
}

static Verdict get_file(Call call, const Asset *asset) {
    Errand own = asset_is_page(asset) ? ERRAND_PAGE : ERRAND_LIBRARY;
    return admits(call, gate_check(call, asset_is_users(asset) ? ERRAND_FILE : own, NULL))
               ? response_begin_file(call, asset)
               : KEEP_OPEN;
}

/* ---- POST ---- */

static Verdict begin_post(Call call, const char *character) {
    Session *session = call.session;
    Exchange *exchange = call.switchboard->exchange;
    char length[MAX_HEADER_VALUE_BYTES] = "";
    Pass pass = gate_check(call, ERRAND_CHARACTER, character);
    if (!admits(call, pass)) {
        return KEEP_OPEN;
    }
    session->is_chunked = has_header(call, WSI_TOKEN_HTTP_TRANSFER_ENCODING);
    if (!session->is_chunked &&
        lws_hdr_copy(call.socket, length, sizeof length, WSI_TOKEN_HTTP_CONTENT_LENGTH) <= 0) {
        return refuse(call, STATUS_LENGTH_REQUIRED,
                      "a POST needs a body, with a Content-Length or in chunks");
    }
    session->link = connection_open(
        exchange, (Caller){call.socket, character, .is_request = true, pass.right == RIGHT_SEND});
    Objection objection = session_consider(call, strtoull(length, NULL, 10));
    if (objection.status != STATUS_OK) {
        return refuse(call, objection.status, objection.cause.text);
    }
    if (has_header(call, WSI_TOKEN_HTTP_EXPECT)) {
        response_send_bytes(call.socket, packet_of_text("HTTP/1.1 100 Continue\r\n\r\n"));
    }
    return KEEP_OPEN;
}

static Verdict refuse_method(Call call) {
    return refuse(call, STATUS_METHOD_NOT_ALLOWED,
                  assets_find(call.switchboard->assets, "/")
                      ? "this is bmld; connect with a WebSocket, or POST a message"
                      : "this is bmld; connect with a WebSocket, or POST a message. For the "
                        "viewer, run scripts/build-web, which needs Node, and restart");
}

Verdict http_begin(Call call) {
    Session *session = call.session;
    const char *path = call.bytes;
    if (session->link || session->is_settled) {
        return KEEP_OPEN;
    }
    const char *character = route_character(path);
    const Asset *asset = assets_find_requested(call.switchboard->assets, path);
    session->is_post = has_header(call, WSI_TOKEN_POST_URI);
    session->is_head = has_header(call, WSI_TOKEN_HEAD_URI);
    session->allows_get = asset != NULL;
    bool is_get = session->is_head || has_header(call, WSI_TOKEN_GET_URI);
    if (is_get && strcmp(path, "/healthz") == 0) {
        return get_health(call);
    }
    if (is_get && strcmp(path, "/metrics") == 0) {
        return get_metrics(call);
    }
    if (is_get && asset) {
        return get_file(call, asset);
    }
    if (!character) {
        return refuse(call, STATUS_NOT_FOUND, is_get ? file_advice : route_advice);
    }
    if (has_header(call, WSI_TOKEN_OPTIONS_URI) && has_header(call, WSI_TOKEN_ORIGIN)) {
        return admits(call, gate_check(call, ERRAND_FILE, NULL))
                   ? respond(call, (Response){.status = STATUS_OK})
                   : KEEP_OPEN;
    }
    return session->is_post ? begin_post(call, character) : refuse_method(call);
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
        Objection objection = session_gather(call, data);
        if (objection.status != STATUS_OK) {
            refuse(call, objection.status, objection.cause.text);
        } else if (session->chunks.state == CHUNKS_BROKEN) {
            refuse(call, STATUS_BAD_REQUEST, "the body's chunks are malformed");
        } else if (session->chunks.state == CHUNKS_OVER) {
            http_complete(call);
        }
    }
    return KEEP_OPEN;
}

/* Its status is STATUS_UNANSWERED if there is none yet. */
static Response take_response(Call call) {
    Session *session = call.session;
    Response response = session->response;
    session->response.body = NULL;
    if (response.status == STATUS_UNANSWERED && session->link) {
        Outgoing outgoing = connection_take(session->link);
        response = (Response){outgoing.status, .body = outgoing.packet};
    }
    return response.status == STATUS_UNANSWERED && call.switchboard->is_closing
               ? response_of_error(STATUS_UNAVAILABLE, "bmld is shutting down")
               : response;
}

/* A refused POST is left for its client to close. Hanging up on a body that is still coming would
 * reset the connection before the client had read why. */
Verdict http_write(Call call) {
    Session *session = call.session;
    if (session->asset) {
        return response_continue_file(call);
    }
    if (session->has_said_last) {
        return call.switchboard->is_closing ? HANG_UP : KEEP_OPEN;
    }
    Response response = take_response(call);
    if (response.status == STATUS_UNANSWERED) {
        return KEEP_OPEN;
    }
    bool was_read_whole = session->is_settled && session->response.status == STATUS_UNANSWERED;
    response_send(call.socket, session, response);
    session->has_said_last = session->is_settled = true;
    if (was_read_whole || !session->is_post) {
        return HANG_UP;
    }
    lws_set_timeout(call.socket, PENDING_TIMEOUT_USER_OK, LINGER_SECONDS);
    return KEEP_OPEN;
}
