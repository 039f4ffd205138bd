/* A GET is answered from memory, a piece at a time, so that a large model holds up no frames. */
#include "server/network/session.h"

#include <stdio.h>
#include <string.h>

enum { MAX_HEAD_BYTES = 512, STALL_SECONDS = 30 };

/* Pages of other origins may read these files: that is how a user's own page gets the library and
 * the model. An avatar's files are the user's data, so none of them may run as a page. */
static Packet *head_of(const Asset *asset) {
    bool is_avatar_file = strchr(asset->path + 1, '/') != NULL;
    Packet *head = packet_create(MAX_HEAD_BYTES);
    head->length = (size_t)snprintf(packet_text(head), MAX_HEAD_BYTES,
                                    "HTTP/1.1 200 OK\r\nContent-Type: %s\r\nContent-Length: %zu\r\n"
                                    "X-Content-Type-Options: nosniff\r\nCache-Control: no-cache\r\n"
                                    "Access-Control-Allow-Origin: *\r\n%sConnection: close\r\n\r\n",
                                    asset->media_type, asset->bytes.length,
                                    is_avatar_file ? "Content-Security-Policy: sandbox\r\n" : "");
    return head;
}

static Verdict send_and_go_on(Call call, Packet *packet) {
    lws_set_timeout(call.socket, PENDING_TIMEOUT_USER_OK, STALL_SECONDS);
    lws_callback_on_writable(call.socket);
    return http_send_bytes(call.socket, packet) ? KEEP_OPEN : HANG_UP;
}

Verdict download_begin(Call call, const Asset *asset) {
    bool wants_body = lws_hdr_total_length(call.socket, WSI_TOKEN_HEAD_URI) == 0;
    call.session->is_settled = true;
    call.session->asset = asset;
    call.session->unsent = wants_body ? asset->bytes : (BmlBytes){0};
    return send_and_go_on(call, head_of(asset));
}

Verdict download_write(Call call) {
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
