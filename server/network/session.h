/* What the network thread keeps for one socket, whether WebSocket or HTTP. */
#pragma once

#include "server/network/assets.h"
#include "server/network/chunks.h"
#include "server/network/exchange.h"
#include "server/network/options.h"

#include <libwebsockets.h>

/* Above any frame. By default, sends are cut at 4,096 bytes. */
enum { LARGEST_SEND_BYTES = 64 * 1024 };

typedef struct {
    const NetworkOptions *options;
    Exchange *exchange;
    const Assets *assets;
    atomic_bool is_closing;
    bool is_exhausted; /* of descriptors */
} Switchboard;

/* A page's, which may read the response; "" if there is none. */
typedef struct {
    char text[128];
} Origin;

/* A client's address, for the log. */
typedef struct {
    char text[INET6_ADDRSTRLEN];
} Peer;

typedef struct {
    Status status;
    const char *media_type; /* NULL for a JSON message */
    Packet *body;           /* NULL for none */
} Response;

/* libwebsockets allocates it, zeroed. */
typedef struct {
    Connection *link; /* NULL until there is something for the engine */
    BmlTime opened;   /* of a WebSocket, as is the next */
    Peer peer;

    /* The message that is arriving, in pieces. */
    char *text;
    size_t length, capacity;
    bool is_settled; /* it has been posted or refused, and any more of it is thrown away */

    bool is_being_read;      /* something has come since the last write, and more is welcome */
    unsigned writes_put_off; /* since it last had nothing to read */
    bool has_said_last;      /* the close frame or the response has gone */

    /* HTTP only. */
    bool is_post, is_head, is_chunked, allows_get;
    Chunks chunks;
    Origin origin;
    Response response; /* one that the engine has no part in */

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

typedef struct {
    Status status; /* STATUS_OK if there is no objection */
    Cause cause;
} Objection;

/* Whether a message may grow to `length` bytes. */
Objection session_consider(Call call, size_t length);

/* Adds a piece; or drops all the pieces, and says why. */
Objection session_gather(Call call, Piece piece);

/* Posts the pieces to the engine; or in place of them, an error. */
void session_post(Call call);
void session_post_refusal(Call call, const char *reason);

/* Frees everything, and may be called again. */
Verdict session_end(Call call);

/* The handlers in websocket.c. */
Verdict websocket_confirm(Call call);
Verdict websocket_open(Call call);
Verdict websocket_receive(Call call);
Verdict websocket_write(Call call);
Verdict websocket_peer_closes(Call call);
Verdict websocket_closed(Call call);

/* The handlers in http.c. */
Verdict http_begin(Call call);
Verdict http_receive(Call call);
Verdict http_complete(Call call);
Verdict http_write(Call call);
