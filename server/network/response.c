#include "server/network/response.h"

#include "server/protocol/replies.h"

#include <stdio.h>
#include <string.h>

enum { STALL_SECONDS = 30 };

static const struct {
    Status status;
    const char *phrase;
} phrases[] = {
    {STATUS_OK, "OK"},
    {STATUS_BAD_REQUEST, "Bad Request"},
    {STATUS_UNAUTHORIZED, "Unauthorized\r\nWWW-Authenticate: Bearer"},
    {STATUS_FORBIDDEN, "Forbidden"},
    {STATUS_NOT_FOUND, "Not Found"},
    {STATUS_METHOD_NOT_ALLOWED, "Method Not Allowed"},
    {STATUS_LENGTH_REQUIRED, "Length Required"},
    {STATUS_TOO_LARGE, "Content Too Large"},
    {STATUS_TOO_MANY_REQUESTS, "Too Many Requests"},
    {STATUS_UNAVAILABLE, "Service Unavailable"},
};

static const char *phrase_of(Status status) {
    size_t i = 0;
    while (phrases[i].status != status) {
        i++;
    }
    return phrases[i].phrase;
}

bool response_send_bytes(struct lws *socket, Packet *packet) {
    int sent =
        lws_write(socket, (unsigned char *)packet_text(packet), packet->length, LWS_WRITE_HTTP);
    packet_release(packet);
    return sent >= 0;
}

/* A response that is being put together. */
typedef struct {
    FILE *out;
    char *text;
    size_t length;
} Draft;

static void draft_begin(Draft *draft, int status, const char *phrase, const char *origin) {
    draft->out = memory_checked(open_memstream(&draft->text, &draft->length));
    fprintf(draft->out,
            "HTTP/1.1 %d %s\r\nConnection: close\r\nCache-Control: no-cache\r\nVary: Origin\r\n"
            "X-Content-Type-Options: nosniff\r\n",
            status, phrase);
    if (*origin) {
        fprintf(draft->out,
                "Access-Control-Allow-Origin: %s\r\n"
                "Access-Control-Allow-Headers: Authorization, Content-Type\r\n",
                origin);
    }
}

static void draft_end_head(Draft *draft, const char *media_type, size_t length) {
    fprintf(draft->out, "Content-Type: %s\r\nContent-Length: %zu\r\n\r\n", media_type, length);
}

static Packet *draft_finish(Draft *draft) {
    fclose(draft->out);
    Packet *packet = packet_of_text(memory_checked(draft->text));
    free(draft->text);
    return packet;
}

/* A newline follows a message, for the sake of terminals. */
void response_send(struct lws *socket, const Session *session, Response response) {
    Draft draft;
    Packet *body = response.body;
    if (!body) {
        draft_begin(&draft, HTTP_STATUS_NO_CONTENT, "No Content", session->origin.text);
        fputs("\r\n", draft.out);
        response_send_bytes(socket, draft_finish(&draft));
        return;
    }
    const char *ending = response.media_type ? "" : "\n";
    draft_begin(&draft, (int)response.status, phrase_of(response.status), session->origin.text);
    if (response.status == STATUS_METHOD_NOT_ALLOWED) {
        fprintf(draft.out, "Allow: %sPOST\r\n", session->allows_get ? "GET, HEAD, " : "");
    }
    draft_end_head(&draft, response.media_type ? response.media_type : "application/json",
                   body->length + strlen(ending));
    if (!session->is_head) {
        fprintf(draft.out, "%.*s%s", (int)body->length, packet_text(body), ending);
    }
    packet_release(body);
    response_send_bytes(socket, draft_finish(&draft));
}

Response response_of_error(Status status, const char *reason) {
    return (Response){status, .body = reply_refusal(reason, false)};
}

/* ---- Files ---- */

static Verdict send_and_go_on(Call call, Packet *packet) {
    lws_set_timeout(call.socket, PENDING_TIMEOUT_USER_OK, STALL_SECONDS);
    lws_callback_on_writable(call.socket);
    return response_send_bytes(call.socket, packet) ? KEEP_OPEN : HANG_UP;
}

/* Any page may read the daemon's own files: that is how it gets the library. A user's are data, so
 * none of them may run as a page. */
Verdict response_begin_file(Call call, const Asset *asset) {
    Session *session = call.session;
    session->is_settled = true;
    session->asset = asset;
    session->unsent = session->is_head ? (BmlBytes){0} : asset->bytes;
    Draft draft;
    draft_begin(&draft, STATUS_OK, "OK", asset_is_users(asset) ? session->origin.text : "*");
    if (asset_is_users(asset)) {
        fputs("Content-Security-Policy: sandbox\r\n", draft.out);
    } else if (asset_is_page(asset)) {
        access_print_framing_header(&call.switchboard->options->access, draft.out);
    }
    draft_end_head(&draft, asset->media_type, asset->bytes.length);
    return send_and_go_on(call, draft_finish(&draft));
}

Verdict response_continue_file(Call call) {
    BmlBytes *unsent = &call.session->unsent;
    if (unsent->length == 0 || call.switchboard->is_closing) {
        return HANG_UP;
    }
    size_t length = unsent->length < LARGEST_SEND_BYTES ? unsent->length : LARGEST_SEND_BYTES;
    Packet *piece = packet_create(length);
    memcpy(packet_text(piece), unsent->data, length);
    piece->length = length;
    *unsent = (BmlBytes){unsent->data + length, unsent->length - length};
    return send_and_go_on(call, piece);
}
