#include "server/network/http.h"

#include "base/math/random.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>

enum { MAX_HEADER_VALUE_BYTES = 32, LINGER_SECONDS = 2, STALL_SECONDS = 30 };

static const BmlTime longest_healthy_pause = 5 * BML_SECOND;

static const char file_not_found[] = "no such file; bmld serves its pages, the model at a rig's "
                                     "avatar.url, and the buffers and images that the model names";

/* ---- Writing responses ---- */

static const char *const phrases[] = {
    [STATUS_OK] = "OK",
    [STATUS_NO_CONTENT] = "No Content",
    [STATUS_NOT_MODIFIED] = "Not Modified",
    [STATUS_BAD_REQUEST] = "Bad Request",
    [STATUS_UNAUTHORIZED] = "Unauthorized\r\nWWW-Authenticate: Bearer",
    [STATUS_FORBIDDEN] = "Forbidden",
    [STATUS_NOT_FOUND] = "Not Found",
    [STATUS_METHOD_NOT_ALLOWED] = "Method Not Allowed",
    [STATUS_LENGTH_REQUIRED] = "Length Required",
    [STATUS_TOO_LARGE] = "Content Too Large",
    [STATUS_TOO_MANY_REQUESTS] = "Too Many Requests",
    [STATUS_UNAVAILABLE] = "Service Unavailable",
};

/* `origin` may read the response, unless it is "". */
static FILE *begin_head(TextStream *stream, HttpStatus status, const char *origin) {
    assert(status < COUNT_OF(phrases) && phrases[status]);
    FILE *out = text_stream_open(stream);
    fprintf(out,
            "HTTP/1.1 %d %s\r\nConnection: close\r\nCache-Control: no-cache\r\nVary: Origin\r\n"
            "X-Content-Type-Options: nosniff\r\n",
            (int)status, phrases[status]);
    if (*origin) {
        fprintf(out,
                "Access-Control-Allow-Origin: %s\r\n"
                "Access-Control-Allow-Headers: Authorization, Content-Type\r\n",
                origin);
    }
    return out;
}

static void end_head(FILE *out, const char *media_type, size_t length) {
    fprintf(out, "Content-Type: %s\r\nContent-Length: %zu\r\n\r\n", media_type, length);
}

/* Releases the body. A newline follows a JSON message, for the sake of terminals. */
static void send_response(struct lws *socket, const Session *session, Response response) {
    Packet *body = response.body;
    const char *ending = response.media_type ? "" : "\n";
    TextStream stream;
    FILE *out =
        begin_head(&stream, body ? response.status : STATUS_NO_CONTENT, session->origin.text);
    if (response.status == STATUS_METHOD_NOT_ALLOWED) {
        fprintf(out, "Allow: %sPOST\r\n", session->allows_get ? "GET, HEAD, " : "");
    }
    if (body) {
        end_head(out, response.media_type ? response.media_type : "application/json",
                 body->length + strlen(ending));
    } else {
        fputs("\r\n", out);
    }
    if (body && !session->is_head) {
        fprintf(out, "%.*s%s", (int)body->length, packet_text(body), ending);
    }
    packet_release(body);
    socket_send(socket, packet_take_text(text_stream_close(&stream)), LWS_WRITE_HTTP);
}

static Response response_of_error(HttpStatus status, const char *reason) {
    return (Response){status, .body = reply_refusal(reason, false)};
}

EventResult http_refuse_upgrade(SocketEvent event, HttpStatus status, const char *reason) {
    send_response(event.socket, &(Session){0}, response_of_error(status, reason));
    return REFUSED_UPGRADE;
}

/* ---- ETags. They depend on the content alone, so they hold across restarts and daemons. ---- */

static uint64_t hash_bytes(uint64_t seed, BmlBytes bytes) {
    uint64_t hash = hash_mix(seed ^ bytes.length);
    for (size_t done = 0; done < bytes.length; done += sizeof hash) {
        uint64_t word = 0;
        size_t left = bytes.length - done;
        memcpy(&word, bytes.data + done, left < sizeof word ? left : sizeof word);
        hash = hash_mix(hash ^ word);
    }
    return hash;
}

uint64_t *http_hash_assets(const Assets *assets) {
    uint64_t *hashes = memory_allocate_array(assets->count, sizeof *hashes);
    for (size_t i = 0; i < assets->count; i++) {
        hashes[i] = hash_bytes(0, assets->items[i].bytes);
    }
    return hashes;
}

typedef struct {
    char text[sizeof "'0123456789abcdef'"];
} ETag;

/* The policy counts too, because a 304 cannot remove a header from the client's copy. */
static ETag etag_of(const Network *network, const Asset *asset, const char *policy) {
    uint64_t content = network->asset_hashes[asset - network->assets->items];
    ETag tag;
    snprintf(tag.text, sizeof tag.text, "\"%016" PRIx64 "\"",
             hash_bytes(content, (BmlBytes){policy, strlen(policy)}));
    return tag;
}

/* If-None-Match is `*` or a list of tags. A proxy that compresses puts W/ before them. */
static bool client_has(SocketEvent event, ETag tag) {
    int size = lws_hdr_total_length(event.socket, WSI_TOKEN_HTTP_IF_NONE_MATCH) + 1;
    char *tags = memory_allocate((size_t)size);
    lws_hdr_copy(event.socket, tags, size, WSI_TOKEN_HTTP_IF_NONE_MATCH);
    bool has_it = strcmp(tags, "*") == 0 || strstr(tags, tag.text);
    free(tags);
    return has_it;
}

/* ---- Sending a file, in pieces so that a large model delays no frames ---- */

static EventResult send_and_continue(SocketEvent event, Packet *packet) {
    lws_set_timeout(event.socket, PENDING_TIMEOUT_USER_OK, STALL_SECONDS);
    lws_callback_on_writable(event.socket);
    return socket_send(event.socket, packet, LWS_WRITE_HTTP) ? KEEP_OPEN : CLOSE_SOCKET;
}

/* Its Content-Security-Policy header, or "". Users' files are sandboxed, so that none can run as a
 * page. The caller frees it. */
static char *policy_of(const Network *network, const Asset *asset) {
    TextStream stream;
    FILE *out = text_stream_open(&stream);
    if (asset->is_from_user) {
        fputs("Content-Security-Policy: sandbox\r\n", out);
    } else if (asset->is_page) {
        access_print_framing_header(network->access, out);
    }
    return text_stream_close(&stream);
}

/* Any origin may read the daemon's own files, so that any page can import the client library. */
static EventResult begin_file(SocketEvent event, const Asset *asset) {
    Session *session = event.session;
    char *policy = policy_of(event.network, asset);
    ETag tag = etag_of(event.network, asset, policy);
    bool is_cached = client_has(event, tag);
    session->is_input_done = true;
    session->asset = asset;
    session->unsent = session->is_head || is_cached ? (BmlBytes){0} : asset->bytes;
    TextStream stream;
    FILE *out = begin_head(&stream, is_cached ? STATUS_NOT_MODIFIED : STATUS_OK,
                           asset->is_from_user ? session->origin.text : "*");
    fprintf(out, "%sETag: %s\r\n", policy, tag.text);
    free(policy);
    if (is_cached) {
        fputs("\r\n", out);
    } else {
        end_head(out, asset->media_type, asset->bytes.length);
    }
    return send_and_continue(event, packet_take_text(text_stream_close(&stream)));
}

static EventResult continue_file(SocketEvent event) {
    BmlBytes *unsent = &event.session->unsent;
    if (unsent->length == 0 || event.network->is_closing) {
        return CLOSE_SOCKET;
    }
    BmlBytes piece = {unsent->data,
                      unsent->length < MAX_SEND_BYTES ? unsent->length : MAX_SEND_BYTES};
    *unsent = (BmlBytes){unsent->data + piece.length, unsent->length - piece.length};
    return send_and_continue(event, packet_of_bytes(piece));
}

/* ---- Routing ---- */

/* The response is sent when the socket is next writable. */
static EventResult respond(SocketEvent event, Response response) {
    event.session->is_input_done = true;
    event.session->response = response;
    lws_callback_on_writable(event.socket);
    return KEEP_OPEN;
}

static EventResult refuse(SocketEvent event, HttpStatus status, const char *reason) {
    return respond(event, response_of_error(status, reason));
}

static bool has_header(SocketEvent event, enum lws_token_indexes header) {
    return lws_hdr_total_length(event.socket, header) > 0;
}

/* Also sends the refusal, if there is one. */
static bool is_allowed(SocketEvent event, Endpoint endpoint, const char *character) {
    AccessResult result = access_check(event.network->access, event.socket, endpoint, character);
    event.session->may_send = result.may_send;
    event.session->origin = result.origin;
    if (result.refusal.status != STATUS_OK) {
        refuse(event, result.refusal.status, result.refusal.cause.text);
    }
    return result.refusal.status == STATUS_OK;
}

static EventResult get_health(SocketEvent event) {
    if (uptime() - event.network->bus->heartbeat > longest_healthy_pause) {
        return refuse(event, STATUS_UNAVAILABLE, "the characters are not being run");
    }
    return respond(event, (Response){STATUS_OK, "text/plain", packet_of_text("ok\n")});
}

static EventResult get_metrics(SocketEvent event) {
    if (is_allowed(event, ENDPOINT_METRICS, NULL)) {
        respond(event, (Response){STATUS_OK, "text/plain; version=0.0.4",
                                  packet_take_text(metrics_print())});
    }
    return KEEP_OPEN;
}

static EventResult get_file(SocketEvent event, const Asset *asset) {
    Endpoint own = asset->is_page ? ENDPOINT_PAGE : ENDPOINT_SCRIPT;
    Endpoint endpoint = asset->is_from_user ? ENDPOINT_FILE : own;
    return is_allowed(event, endpoint, NULL) ? begin_file(event, asset) : KEEP_OPEN;
}

static EventResult begin_post(SocketEvent event, const char *character) {
    Session *session = event.session;
    char length[MAX_HEADER_VALUE_BYTES] = "";
    if (!is_allowed(event, ENDPOINT_CHARACTER, character)) {
        return KEEP_OPEN;
    }
    session->is_chunked = has_header(event, WSI_TOKEN_HTTP_TRANSFER_ENCODING);
    if (!session->is_chunked &&
        lws_hdr_copy(event.socket, length, sizeof length, WSI_TOKEN_HTTP_CONTENT_LENGTH) <= 0) {
        return refuse(event, STATUS_LENGTH_REQUIRED,
                      "a POST needs a body, with a Content-Length or in chunks");
    }
    session->connection =
        connection_open(event.network->bus, event.socket, character, true, session->may_send);
    Refusal refusal = session_check_length(session, strtoull(length, NULL, 10));
    if (refusal.status != STATUS_OK) {
        return refuse(event, refusal.status, refusal.cause.text);
    }
    if (has_header(event, WSI_TOKEN_HTTP_EXPECT)) {
        socket_send(event.socket, packet_of_text("HTTP/1.1 100 Continue\r\n\r\n"), LWS_WRITE_HTTP);
    }
    return KEEP_OPEN;
}

static EventResult refuse_method(SocketEvent event) {
    return refuse(event, STATUS_METHOD_NOT_ALLOWED,
                  assets_find(event.network->assets, "/")
                      ? "this is bmld; connect with a WebSocket, or POST a message"
                      : "this is bmld; connect with a WebSocket, or POST a message. For the "
                        "viewer, run scripts/build-web, which needs Node, and restart");
}

EventResult http_begin(SocketEvent event) {
    Session *session = event.session;
    const char *path = event.bytes;
    if (session->connection || session->is_input_done) {
        return KEEP_OPEN;
    }
    const char *character = route_character(path);
    const Asset *asset = assets_find_requested(event.network->assets, path);
    session->is_post = has_header(event, WSI_TOKEN_POST_URI);
    session->is_head = has_header(event, WSI_TOKEN_HEAD_URI);
    session->allows_get = asset != NULL;
    bool is_get = session->is_head || has_header(event, WSI_TOKEN_GET_URI);
    if (is_get && strcmp(path, "/healthz") == 0) {
        return get_health(event);
    }
    if (is_get && strcmp(path, "/metrics") == 0) {
        return get_metrics(event);
    }
    if (is_get && asset) {
        return get_file(event, asset);
    }
    if (!character) {
        return refuse(event, STATUS_NOT_FOUND, is_get ? file_not_found : route_not_found);
    }
    if (has_header(event, WSI_TOKEN_OPTIONS_URI) && has_header(event, WSI_TOKEN_ORIGIN)) {
        return is_allowed(event, ENDPOINT_FILE, NULL)
                   ? respond(event, (Response){.status = STATUS_OK})
                   : KEEP_OPEN;
    }
    return session->is_post ? begin_post(event, character) : refuse_method(event);
}

/* ---- A POST's body, and the response ---- */

EventResult http_complete(SocketEvent event) {
    if (event.session->connection && !event.session->is_input_done) {
        session_post(event, NULL);
    }
    return KEEP_OPEN;
}

EventResult http_receive(SocketEvent event) {
    Session *session = event.session;
    for (BmlBytes input = {event.bytes, event.length};
         input.length > 0 && !session->is_input_done;) {
        BmlBytes data = input;
        if (session->is_chunked) {
            data = chunked_decode(&session->decoder, &input);
        } else {
            input.length = 0;
        }
        Refusal refusal = session_append(session, data);
        if (refusal.status != STATUS_OK) {
            refuse(event, refusal.status, refusal.cause.text);
        } else if (session->decoder.state == CHUNKED_MALFORMED) {
            refuse(event, STATUS_BAD_REQUEST, "the body's chunks are malformed");
        } else if (session->decoder.state == CHUNKED_DONE) {
            http_complete(event);
        }
    }
    return KEEP_OPEN;
}

/* Its status is STATUS_UNANSWERED if there is none yet. */
static Response take_response(SocketEvent event) {
    Session *session = event.session;
    Response response = session->response;
    session->response.body = NULL;
    if (response.status == STATUS_UNANSWERED && session->connection) {
        Outgoing outgoing = connection_take(session->connection);
        response = (Response){outgoing.status, .body = outgoing.packet};
    }
    return response.status == STATUS_UNANSWERED && event.network->is_closing
               ? response_of_error(STATUS_UNAVAILABLE, "bmld is shutting down")
               : response;
}

/* The client of a refused POST is given time to close first. Closing while its body is still
 * arriving would reset the connection before the client had read the error. */
EventResult http_write(SocketEvent event) {
    Session *session = event.session;
    if (session->asset) {
        return continue_file(event);
    }
    if (session->has_sent_last) {
        return event.network->is_closing ? CLOSE_SOCKET : KEEP_OPEN;
    }
    Response response = take_response(event);
    if (response.status == STATUS_UNANSWERED) {
        return KEEP_OPEN;
    }
    bool was_read_whole = session->is_input_done && session->response.status == STATUS_UNANSWERED;
    send_response(event.socket, session, response);
    session->has_sent_last = session->is_input_done = true;
    if (was_read_whole || !session->is_post) {
        return CLOSE_SOCKET;
    }
    lws_set_timeout(event.socket, PENDING_TIMEOUT_USER_OK, LINGER_SECONDS);
    return KEEP_OPEN;
}
