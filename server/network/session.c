#include "server/network/session.h"

#include <assert.h>
#include <string.h>

bool socket_send(struct lws *socket, Packet *packet, enum lws_write_protocol protocol) {
    int sent = lws_write(socket, (unsigned char *)packet_text(packet), packet->length, protocol);
    packet_release(packet);
    return sent >= 0;
}

/* Moves the text out of the session. */
static char *take_text(Session *session) {
    char *text = session->text;
    quotas_account(&session->length, 0);
    session->text = NULL;
    session->capacity = 0;
    return text;
}

Refusal session_check_length(const Session *session, size_t length) {
    const Connection *connection = session->connection;
    assert(connection && length >= session->length);
    if (length > (uint64_t)quotas.of[LIMIT_MESSAGE_BYTES]) {
        return (Refusal){STATUS_TOO_LARGE,
                         quotas_refuse(LIMIT_MESSAGE_BYTES, connection->character)};
    }
    if (!quotas_has_room(session->length, length - session->length)) {
        return (Refusal){STATUS_UNAVAILABLE,
                         quotas_refuse(LIMIT_MEMORY_BYTES, connection->character)};
    }
    if (length > SHORT_MESSAGE_BYTES && !connection->may_send) {
        return (Refusal){STATUS_FORBIDDEN, {WATCH_ONLY_ERROR}};
    }
    return (Refusal){.status = STATUS_OK};
}

Refusal session_append(Session *session, BmlBytes fragment) {
    size_t length = session->length + fragment.length;
    Refusal refusal = session_check_length(session, length);
    if (refusal.status != STATUS_OK) {
        free(take_text(session));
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
    quotas_account(&session->length, length);
    return refusal;
}

void session_post(SocketEvent event, const char *refusal) {
    Session *session = event.session;
    InboxItem item = {.kind = INBOX_MESSAGE};
    if (refusal) {
        item.request = request_create(REQUEST_BEHAVIOURS);
        request_refuse(item.request, NULL, "%s", refusal);
    } else {
        item.length = session->length;
        item.text = session->text ? take_text(session) : memory_copy_text("");
    }
    session->is_input_done = true;
    if (!connection_post(session->connection, item) && !session->is_post) {
        lws_rx_flow_control(event.socket, 0);
        session->is_being_read = false;
    }
}

EventResult session_end(SocketEvent event) {
    Session *session = event.session;
    if (!session) {
        return KEEP_OPEN;
    }
    if (session->connection) {
        connection_close(session->connection);
    }
    free(take_text(session));
    packet_release(session->response.body);
    *session = (Session){0};
    return KEEP_OPEN;
}
