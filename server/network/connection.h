/* Everything that the network thread and the engine thread share, behind one lock.
 *
 *   network thread ── each connection's inbox: opened, messages, closed ──► engine thread
 *   network thread ◄──────── each connection's outbox of packets ────────── engine thread
 *
 * The engine takes one item from each inbox in turn, so a client that floods delays only itself.
 * The network creates a connection. The engine frees it after handling INBOX_CLOSED, by which time
 * the network has forgotten it.
 */
#pragma once

#include "base/limits.h"
#include "server/common/uptime.h"
#include "server/engine/subscribers.h"
#include "server/protocol/request.h"

/* A message up to this size is parsed on the engine thread. A watcher may send nothing longer. */
enum { SHORT_MESSAGE_BYTES = 4096 };

#define WATCH_ONLY_ERROR "this token is for watching, not for sending"

typedef enum {
    STATUS_UNANSWERED = 0,
    STATUS_OK = 200,
    STATUS_NO_CONTENT = 204,
    STATUS_NOT_MODIFIED = 304,
    STATUS_BAD_REQUEST = 400,
    STATUS_UNAUTHORIZED = 401,
    STATUS_FORBIDDEN = 403,
    STATUS_NOT_FOUND = 404,
    STATUS_METHOD_NOT_ALLOWED = 405,
    STATUS_LENGTH_REQUIRED = 411,
    STATUS_TOO_LARGE = 413,
    STATUS_TOO_MANY_REQUESTS = 429,
    STATUS_UNAVAILABLE = 503,
} HttpStatus;

/* Why a request or a message is refused. The status is STATUS_OK if it is not. */
typedef struct {
    HttpStatus status;
    ErrorText cause;
} Refusal;

/* WebSocket close codes, from RFC 6455 and IANA's registry. */
typedef enum {
    CLOSE_NONE = 0,
    CLOSE_GOING_AWAY = 1001,
    CLOSE_POLICY = 1008,
    CLOSE_TRY_LATER = 1013
} CloseCode;

typedef struct MessageBus MessageBus;
typedef struct Connection Connection;

typedef struct InboxItem {
    enum { INBOX_OPENED, INBOX_MESSAGE, INBOX_CLOSED } kind;
    Connection *connection;
    char *text; /* ends in a NUL; NULL for a message that was refused unread */
    size_t length;
    Request *request; /* NULL until it is parsed */
    char *quoted;     /* the text as a JSON string, for a recording; NULL if it cannot be kept */
    STAILQ_ENTRY(InboxItem) next;
} InboxItem;

typedef struct OutboxItem {
    Packet *packet;
    bool is_frame;
    TAILQ_ENTRY(OutboxItem) link;
} OutboxItem;

enum { MAX_WAITING_FRAMES = 4 };

/* The packets that are waiting to go to one client, in order. Replies are never dropped. A few
 * frames may wait, but once the client has fallen behind only the newest is kept. */
typedef struct {
    TAILQ_HEAD(, OutboxItem) items;
    size_t reply_bytes;
    OutboxItem frames[MAX_WAITING_FRAMES]; /* a ring buffer, so that frames need no allocation */
    size_t first_frame, frame_count;
    bool is_behind;
} Outbox;

/* One WebSocket connection, or one HTTP POST. */
struct Connection {
    /* Fixed when it opens. */
    MessageBus *bus;
    char character[MAX_NAME_BYTES + 1];
    bool is_http, may_send;

    struct lws *socket; /* for the network thread only */

    /* For the engine thread only. */
    Client client;
    struct RegistryEntry *entry; /* NULL if there was no room for its character */
    TokenBucket bucket;          /* of --max-rate */

    /* Under the lock. */
    STAILQ_HEAD(, InboxItem) inbox;
    size_t inbox_bytes;
    Outbox outbox;
    HttpStatus status;    /* of a POST */
    CloseCode close_code; /* once it is rejected; only the engine sets it, so may read it freely */
    bool is_closed;
    bool is_throttled;   /* the network reads no more until the inbox is empty */
    bool is_with_engine; /* it is in `for_engine`, or one of its items is being handled */
    bool is_for_network; /* it is in `for_network` */
    TAILQ_ENTRY(Connection) engine_link, network_link;
};

/* The two threads' queues of connections that need attention. */
struct MessageBus {
    pthread_mutex_t lock;
    TAILQ_HEAD(, Connection) for_engine;  /* those with items in their inboxes */
    TAILQ_HEAD(, Connection) for_network; /* those with something to send, or a change of state */
    uv_async_t engine_wakeup;    /* the engine closes it after the network thread has stopped */
    struct lws_context *sockets; /* the network thread's */
    _Atomic BmlTime heartbeat;   /* the uptime at which the engine thread last ran */
};

/* `on_items` is called on the loop when inboxes have items. The bus must not be moved. */
void bus_init(MessageBus *bus, uv_loop_t *loop, uv_async_cb on_items);

/* ---- For the network thread ---- */

Connection *connection_open(MessageBus *bus, struct lws *socket, const char *character,
                            bool is_http, bool may_send);

/* Takes over the item's text and request. Returns false if the connection is now throttled. */
bool connection_post(Connection *connection, InboxItem contents);

/* The network must not use the connection afterwards. */
void connection_close(Connection *connection);

typedef struct {
    Connection *connection; /* NULL if none needs attention */
    bool resumes_reading, is_closing;
} ConnectionUpdate;

ConnectionUpdate bus_take_update(MessageBus *bus);

typedef struct {
    Packet *packet; /* the caller releases it; NULL if there is none */
    bool has_more;
    CloseCode close_code;
    HttpStatus status;
} Outgoing;

/* The next packet to send. A POST gives none until it has its status. */
Outgoing connection_take(Connection *connection);

/* ---- For the engine thread ---- */

/* The oldest item of the next connection in turn, or NULL. That connection gives no more until
 * inbox_item_finish, which frees the item, and after INBOX_CLOSED the connection too. */
InboxItem *bus_take_item(MessageBus *bus);
void inbox_item_finish(InboxItem *item);

/* Lets a POST's response be sent. Its body is the last reply that was delivered. */
void connection_answer(Connection *connection, HttpStatus status);

/* Sends the error of that limit, and closes with "try again later". */
void connection_reject(Connection *connection, Limit limit);

/* Does nothing unless a connection needs attention, since waking costs a poll of every socket. */
void bus_wake_network(MessageBus *bus);
