#include "server/network/session.h"

#include <string.h>

/* Returns the text, and leaves the session with none. */
static char *take_text(Call call) {
    Session *session = call.session;
    char *text = session->text;
    steward_account(call.switchboard->exchange->steward, session->length, 0);
    session->text = NULL;
    session->length = session->capacity = 0;
    return text;
}

Limit session_gather(Call call, Piece piece) {
    Session *session = call.session;
    Steward *steward = call.switchboard->exchange->steward;
    size_t length = session->length + piece.length;
    bool is_too_long = (int64_t)length > steward->limits.of[LIMIT_MESSAGE_BYTES];
    if (is_too_long || !steward_has_room(steward, session->length, piece.length)) {
        free(take_text(call));
        return is_too_long ? LIMIT_MESSAGE_BYTES : LIMIT_MEMORY_BYTES;
    }
    if (length >= session->capacity) {
        session->capacity = session->length / 2 + length + 1;
        session->text = memory_checked(realloc(session->text, session->capacity));
    }
    if (piece.length > 0) {
        memcpy(session->text + session->length, piece.bytes, piece.length);
    }
    session->text[length] = '\0';
    steward_account(steward, session->length, length);
    session->length = length;
    return LIMIT_COUNT;
}

static void post(Call call, Mail mail) {
    if (!link_post(call.session->link, mail) && !call.session->is_post) {
        lws_rx_flow_control(call.socket, 0);
    }
}

void session_post(Call call) {
    size_t length = call.session->length;
    char *text = take_text(call);
    post(call, (Mail){MAIL_MESSAGE, .text = text ? text : memory_copy_text(""), .length = length});
}

void session_post_refusal(Call call, const char *reason) {
    post(call, (Mail){MAIL_MESSAGE, .message = message_create_refusal(reason)});
}

Verdict session_end(Call call) {
    Session *session = call.session;
    if (session) {
        if (session->link) {
            link_close(session->link);
        }
        free(take_text(call));
        packet_release(session->response.body);
        *session = (Session){0};
    }
    return KEEP_OPEN;
}
