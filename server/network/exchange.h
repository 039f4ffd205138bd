/* All that the two threads share, behind one lock.
 *
 *   network thread ── each link's inbox: opened, messages, closed ──► engine thread
 *   network thread ◄──────── each link's outbox of packets ────────── engine thread
 *
 * The engine takes one piece of mail from each link in turn, so a client that floods waits only
 * for itself. The network creates a link. The engine destroys it, on the mail that says it has
 * closed, after which the network no longer knows it.
 */
#pragma once

#include "base/limits.h"
#include "server/common/uptime.h"
#include "server/network/outbox.h"
#include "server/protocol/request.h"

enum {
    SHORT_MESSAGE_BYTES = 4096, /* is parsed in a moment, and is all that a watcher may send */
};

extern const char watchers_refusal[];

typedef enum {
    STATUS_UNANSWERED = 0,
    STATUS_OK = 200,
    STATUS_BAD_REQUEST = 400,
    STATUS_UNAUTHORIZED = 401,
    STATUS_FORBIDDEN = 403,
    STATUS_NOT_FOUND = 404,
    STATUS_METHOD_NOT_ALLOWED = 405,
    STATUS_LENGTH_REQUIRED = 411,
    STATUS_TOO_LARGE = 413,
    STATUS_TOO_MANY_REQUESTS = 429,
    STATUS_UNAVAILABLE = 503,
} Status;

/* RFC 6455's, and IANA's "try again later". */
typedef enum {
    CLOSE_NONE = 0,
    CLOSE_GOING_AWAY = 1001,
    CLOSE_POLICY = 1008,
    CLOSE_LATER = 1013
} CloseCode;

typedef struct Exchange Exchange;
typedef struct Connection Connection;

typedef struct Mail {
    enum { MAIL_OPENED, MAIL_MESSAGE, MAIL_CLOSED } kind;
    Connection *link;
    char *text; /* ends in a NUL; NULL for a message that was refused unread */
    size_t length;
    Request *request; /* NULL until it is parsed */
    char *quoted;     /* the text as a JSON string, if it is to be recorded and can be */
    STAILQ_ENTRY(Mail) next;
} Mail;

/* One WebSocket connection, or one HTTP request. */
struct Connection {
    Client client; /* the engine's; first, so that a Client leads back to its Link */

    /* Fixed when it opens. */
    Exchange *exchange;
    char character[MAX_NAME_BYTES + 1];
    bool is_request, may_send;

    struct lws *socket; /* the network's */

    /* The engine's. */
    struct RegistryEntry *registry_entry; /* NULL if there was no room for its character */
    Allowance allowance;
    bool is_dismissed;

    /* Under the lock. */
    STAILQ_HEAD(, Mail) inbox;
    size_t inbox_bytes;
    Outbox outbox;
    Status status;      /* of a request */
    CloseCode farewell; /* of a WebSocket, which is to close once its outbox is empty */
    bool is_closed;
    bool is_throttled; /* the network reads no more until the inbox is empty */
    bool is_in_turn;   /* it is waiting for the engine, or its mail is being handled */
    bool is_flagged;
    TAILQ_ENTRY(Connection) turn_link, flag_link;
};

struct Exchange {
    Quotas *quotas;
    uv_mutex_t lock;
    uv_cond_t link_closed;
    uv_async_t *doorbell;             /* the engine's; NULL once it has stopped */
    TAILQ_HEAD(, Connection) turns;   /* links with mail for the engine */
    TAILQ_HEAD(, Connection) flagged; /* links with news for the network */

    /* The engine's. */
    void (*wake_network)(void *network);
    void *network;
};

/* An exchange must not be moved once initialised. */
void exchange_init(Exchange *exchange, Quotas *quotas, uv_async_t *doorbell);

/* Call it when both threads have stopped, all links are closed and all mail is finished. */
void exchange_clear(Exchange *exchange);

/* ---- For the network thread ---- */

typedef struct {
    struct lws *socket;
    const char *character;
    bool is_request, may_send;
} Caller;

Connection *connection_open(Exchange *exchange, Caller caller);

/* Takes over the mail's text and message. Returns false if the link is now throttled. */
bool connection_post(Connection *link, Mail contents);
void connection_close(Connection *link);

typedef struct {
    Connection *link; /* NULL if there is none */
    bool may_read_again, is_leaving;
} News;

News exchange_take_news(Exchange *exchange);

typedef struct {
    Packet *packet; /* the caller releases it; NULL if there is none */
    bool has_more;
    CloseCode farewell;
    Status status;
} Outgoing;

/* The next thing to send. A request gives nothing until it has its status. */
Outgoing connection_take(Connection *link);

/* ---- For the engine thread ---- */

/* The oldest mail of the link whose turn it is, or NULL. That link gives no more until the mail is
 * finished, which destroys it, and the link too if it has closed. */
Mail *exchange_take_mail(Exchange *exchange);
void mail_finish(Mail *mail);

void connection_answer(Connection *link, Status status);

/* Sends an error, and closes. */
void connection_reject(Connection *link, Cause cause);

/* Wakes the network if there is news. That costs it a poll of every socket. */
void exchange_dispatch(Exchange *exchange);

/* No mail rings the doorbell after this. */
void exchange_remove_doorbell(Exchange *exchange);

/* Waits until every link has closed, or for `patience` if that is sooner. */
void exchange_await_closing(Exchange *exchange, BmlTime patience);
