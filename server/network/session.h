/* The network thread's state for one socket, and the assembly of a message from its fragments,
 * which WebSocket and HTTP share. */
#pragma once

#include "server/common/assets.h"
#include "server/network/access.h"
#include "server/network/http_chunked.h"

#include <libwebsockets.h>

/* More than any frame needs. By default, libwebsockets splits writes at 4,096 bytes. */
enum { MAX_SEND_BYTES = 64 * 1024 };

/* What all sockets share. */
typedef struct Network {
    const Access *access;
    MessageBus *bus;
    const Assets *assets;
    uint64_t *asset_hashes; /* of each asset's bytes, for its ETag */
    bool is_secure;
    int listener; /* a descriptor */
    lws_retry_bo_t idle_policy;
    uv_thread_t thread;
    atomic_bool is_closing, must_quit;
    bool is_out_of_descriptors;
} Network;

typedef struct {
    HttpStatus status;
    const char *media_type; /* NULL for a JSON message */
    Packet *body;           /* NULL for none */
} Response;

/* libwebsockets allocates it, zeroed. */
typedef struct {
    Connection *connection; /* NULL unless the request is for a character */
    bool has_sent_last;     /* the close frame or the response */

    /* The message that is arriving. */
    char *text;
    size_t length, capacity;
    bool is_input_done; /* it has been posted or refused, so the rest is discarded */

    /* WebSocket only. */
    BmlTime opened;
    Peer peer;
    bool is_being_read;       /* data has arrived since the last write, and it is not throttled */
    unsigned deferred_writes; /* since it last had nothing to read */

    /* HTTP only. */
    bool is_post, is_head, is_chunked, allows_get, may_send;
    ChunkedDecoder decoder;
    Origin origin;     /* that may read the response */
    Response response; /* if it comes from the network thread, not from the engine */

    /* A GET or a HEAD: the file, and what is left to send of it. */
    const Asset *asset;
    BmlBytes unsent;
} Session;

/* One event on one socket. */
typedef struct {
    struct lws *socket;
    Session *session;
    Network *network;
    char *bytes;
    size_t length;
} SocketEvent;

/* What a handler tells libwebsockets. */
typedef enum { KEEP_OPEN = 0, CLOSE_SOCKET = -1, REFUSED_UPGRADE = 1 } EventResult;

/* Releases the packet. Returns false if the write failed. */
bool socket_send(struct lws *socket, Packet *packet, enum lws_write_protocol protocol);

/* Whether the message may grow to `length` bytes. */
Refusal session_check_length(const Session *session, size_t length);

/* Adds a fragment to the message. A refusal discards the whole message. */
Refusal session_append(Session *session, BmlBytes fragment);

/* Posts the message to the engine. With a `refusal`, posts that error in its place, so that the
 * error is sent in order with other replies. */
void session_post(SocketEvent event, const char *refusal);

/* Closes the connection and frees everything. It may be called twice. */
EventResult session_end(SocketEvent event);
