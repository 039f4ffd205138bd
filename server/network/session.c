#include "server/network/session.h"

#include <stdio.h>
#include <string.h>

/* Returns the text, and leaves the session with none. */
static char *take_text(Call call) {
    Session *session = call.session;
    char *text = session->text;
    quotas_account(call.switchboard->exchange->quotas, session->length, 0);
    session->text = NULL;
    session->length = session->capacity = 0;
    return text;
}

Objection session_consider(Call call, size_t length) {
    const Connection *link = call.session->link;
    Quotas *quotas = call.switchboard->exchange->quotas;
    Objection objection = {.status = STATUS_OK};
    if (length > (uint64_t)quotas->limits.of[LIMIT_MESSAGE_BYTES]) {
        return (Objection){STATUS_TOO_LARGE,
                           quotas_refuse(quotas, LIMIT_MESSAGE_BYTES, link->character)};
    }
    if (!quotas_has_room(quotas, call.session->length, length - call.session->length)) {
        return (Objection){STATUS_UNAVAILABLE,
                           quotas_refuse(quotas, LIMIT_MEMORY_BYTES, link->character)};
    }
    if (length > SHORT_MESSAGE_BYTES && !link->may_send) {
        objection.status = STATUS_FORBIDDEN;
        snprintf(objection.cause.text, sizeof objection.cause.text, "%s", watchers_refusal);
    }
    return objection;
}

Objection session_gather(Call call, Piece piece) {
    Session *session = call.session;
    size_t length = session->length + piece.length;
    Objection objection = session_consider(call, length);
    if (objection.status != STATUS_OK) {
        free(take_text(call));
        return objection;
    }
    if (length >= session->capacity) {
        session->capacity = session->length / 2 + length + 1;
        session->text = memory_checked(realloc(session->text, session->capacity));
    }
    if (piece.length > 0) {
        memcpy(session->text + session->length, piece.bytes, piece.length);
    }
    session->text[length] = '\0';
    quotas_account(call.switchboard->exchange->quotas, session->length, length);
    session->length = length;
    return objection;
}

static void post(Call call, Mail mail) {
    if (!connection_post(call.session->link, mail) && !call.session->is_post) {
        lws_rx_flow_control(call.socket, 0);
        call.session->is_being_read = false;
    }
}

void session_post(Call call) {
    size_t length = call.session->length;
    char *text = take_text(call);
    post(call, (Mail){MAIL_MESSAGE, .text = text ? text : memory_copy_text(""), .length = length});
}

void session_post_refusal(Call call, const char *reason) {
    Request *request = request_create(REQUEST_BEHAVIOURS);
    request_refuse(request, NULL, "%s", reason);
    post(call, (Mail){MAIL_MESSAGE, .request = request});
}

Verdict session_end(Call call) {
    Session *session = call.session;
    if (session) {
        if (session->link) {
            connection_close(session->link);
        }
        free(take_text(call));
        packet_release(session->response.body);
        *session = (Session){0};
    }
    return KEEP_OPEN;
}
