#include "server/network/session.h"

#include "bml/bounds.h"

#include <string.h>

bool session_gather(Session *session, const char *bytes, size_t length) {
    if (length > MAX_MESSAGE_BYTES - session->length) {
        return false;
    }
    if (length == 0) {
        return true;
    }
    if (session->length + length > session->capacity) {
        session->capacity = 2 * session->length + length;
        session->text = memory_checked(realloc(session->text, session->capacity));
    }
    memcpy(session->text + session->length, bytes, length);
    session->length += length;
    return true;
}

void session_discard(Session *session) {
    free(session->text);
    session->text = NULL;
    session->length = session->capacity = 0;
}

void session_post(Call call) {
    Session *session = call.session;
    link_post(session->link, bml_message_parse_in(&call.switchboard->options->dialect,
                                                  session->text, session->length));
    session_discard(session);
}

Verdict session_end(Call call) {
    Session *session = call.session;
    if (session) {
        if (session->link) {
            link_close(session->link);
        }
        session_discard(session);
        packet_release(session->response);
        *session = (Session){0};
    }
    return KEEP_OPEN;
}
