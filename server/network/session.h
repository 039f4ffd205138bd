/* What the network thread keeps for one socket, whether WebSocket or HTTP. */
#pragma once

#include "server/exchange.h"
#include "server/network/chunks.h"
#include "server/server.h"

#include <libwebsockets.h>

/* Above any frame. By default, sends are cut at 4,096 bytes. */
enum { LARGEST_SEND_BYTES = 64 * 1024 };

typedef struct {
    const ServerOptions *options;
    Exchange *exchange;
    const Assets *assets;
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
    bool is_post, is_chunked, names_a_file;
    Chunks chunks;
    int status;
    Packet *response;

    /* A GET or a HEAD: the file, and what is left to send of it. */
    const Asset *asset;
    BmlBytes unsent;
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
void session_post(Call call);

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

/* The handlers in download.c, for a request that names an asset. */
Verdict download_begin(Call call, const Asset *asset);
Verdict download_write(Call call);

/* Takes over the packet, and writes it as it is. */
bool http_send_bytes(struct lws *socket, Packet *packet);

/* Writes a whole response, with an `error` message as its body. */
void http_send_error(struct lws *socket, int status, const char *reason);
