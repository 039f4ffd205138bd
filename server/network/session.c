#include "server/network/session.h"

#include <assert.h>
#include <string.h>

/* Moves the text out of the session. */
static char *take_text(SocketEvent event) {
    Session *session = event.session;
    char *text = session->text;
    quotas_account(event.network->quotas, session->length, 0);
    session->text = NULL;
    session->length = session->capacity = 0;
    return text;
}

AccessResult session_check_access(SocketEvent event, Endpoint endpoint, const char *character) {
    return access_check(event.network->access, event.network->quotas, event.socket, endpoint,
                        character);
}

Refusal session_check_length(SocketEvent event, size_t length) {
    const Connection *connection = event.session->connection;
    Quotas *quotas = event.network->quotas;
    assert(connection && length >= event.session->length);
    if (length > (uint64_t)quotas->limits.of[LIMIT_MESSAGE_BYTES]) {
        return (Refusal){STATUS_TOO_LARGE,
                         quotas_refuse(quotas, LIMIT_MESSAGE_BYTES, connection->character)};
    }
    if (!quotas_has_room(quotas, event.session->length, length - event.session->length)) {
        return (Refusal){STATUS_UNAVAILABLE,
                         quotas_refuse(quotas, LIMIT_MEMORY_BYTES, connection->character)};
    }
    if (length > SHORT_MESSAGE_BYTES && !connection->may_send) {
        return (Refusal){STATUS_FORBIDDEN, {WATCH_ONLY_ERROR}};
    }
    return (Refusal){.status = STATUS_OK};
}

Refusal session_append(SocketEvent event, BmlBytes fragment) {
    Session *session = event.session;
    size_t length = session->length + fragment.length;
    Refusal refusal = session_check_length(event, length);
    if (refusal.status != STATUS_OK) {
        free(take_text(event));
        return refusal;
    }
    if (length >= session->capacity) {
        session->capacity = session->length / 2 + length + 1;
        session->text = memory_checked(realloc(session->text, session->capacity));
    }
    if (fragment.length > 0) {
        memcpy(session->text + session->length, fragment.data, fragment.length);
    }
    session->text[length] = '\0';
    quotas_account(event.network->quotas, session->length, length);
    session->length = length;
    return refusal;
}

static void post(SocketEvent event, InboxItem item) {
    if (!connection_post(event.session->connection, item) && !event.session->is_post) {
        lws_rx_flow_control(event.socket, 0);
        event.session->is_being_read = false;
    }
}

void session_post(SocketEvent event) {
    size_t length = event.session->length;
    char *text = take_text(event);
    post(event,
         (InboxItem){INBOX_MESSAGE, .text = text ? text : memory_copy_text(""), .length = length});
}

void session_post_refusal(SocketEvent event, const char *reason) {
    Request *request = request_create(REQUEST_BEHAVIOURS);
    request_refuse(request, NULL, "%s", reason);
    post(event, (InboxItem){INBOX_MESSAGE, .request = request});
}

EventResult session_end(SocketEvent event) {
    Session *session = event.session;
    if (!session) {
        return KEEP_OPEN;
    }
    if (session->connection) {
        connection_close(session->connection);
    }
    free(take_text(event));
    packet_release(session->response.body);
    *session = (Session){0};
    return KEEP_OPEN;
}
