/* Writing HTTP responses. Each connection gets one, and is then closed. */
#pragma once

#include "server/network/session.h"

/* Takes over the packet, and writes it as it is. */
bool response_send_bytes(struct lws *socket, Packet *packet);

/* Writes a whole response, and takes over its body. `session` says what was asked. */
void response_send(struct lws *socket, const Session *session, Response response);

/* With an `error` message as its body. */
Response response_of_error(Status status, const char *reason);

/* A file goes from memory, a piece at a time, so that a large model holds up no frames. */
Verdict response_begin_file(Call call, const Asset *asset);
Verdict response_continue_file(Call call);
