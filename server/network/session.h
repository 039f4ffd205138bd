/* What the network thread keeps for one socket, whether WebSocket or HTTP. */
#pragma once

#include "server/exchange.h"
#include "server/network/chunks.h"

#include <libwebsockets.h>

typedef struct {
    Exchange *exchange;
    atomic_bool is_closing;
} Switchboard;

/* libwebsockets allocates it, zeroed. */
typedef struct {
    Link *link; /* NULL until there is something for the engine */

    /* The message that is arriving, in pieces. */
    char *text;
    size_t length, capacity;
    bool is_settled; /* it has been posted or refused, and any more of it is thrown away */

    bool has_said_last; /* the close frame or the response has gone */

    /* HTTP only. The status and the response are those of a refusal. */
    bool is_post, is_chunked;
    Chunks chunks;
    int status;
    Packet *response;
} Session;

/* One event on one socket. */
typedef struct {
    struct lws *socket;
    Session *session;
    Switchboard *switchboard;
    char *bytes;
    size_t length;
} Call;

/* What a handler tells libwebsockets. */
typedef enum { KEEP_OPEN = 0, HANG_UP = -1, REFUSED_UPGRADE = 1 } Verdict;

/* Adds a piece. Returns false, adding nothing, if that would pass MAX_MESSAGE_BYTES. */
bool session_gather(Session *session, const char *bytes, size_t length);

/* Parses the pieces and posts the message to the engine. */
void session_post(Session *session);

void session_discard(Session *session);

/* Frees everything, and may be called again. */
Verdict session_end(Call call);

/* The handlers in websocket.c. */
Verdict websocket_confirm(Call call);
Verdict websocket_open(Call call);
Verdict websocket_receive(Call call);
Verdict websocket_write(Call call);
Verdict websocket_peer_closes(Call call);

/* The handlers in http.c. */
Verdict http_begin(Call call);
Verdict http_receive(Call call);
Verdict http_complete(Call call);
Verdict http_write(Call call);

/* Writes a whole response, with an `error` message as its body. */
void http_send_error(struct lws *socket, int status, const char *reason);
