/* All that the two threads share, behind one lock.
 *
 *   network thread ── mail: opened, a message, closed ──► engine thread
 *   network thread ◄── each link's outbox of packets ──── engine thread
 *
 * The network creates a link. The engine destroys it, on the mail that says it has closed, after
 * which the network no longer knows it.
 */
#pragma once

#include "server/actor.h"

#include <uv.h>

enum {
    MAX_NAME_BYTES = 64,
    MAX_BACKLOG_BYTES = 32 * 1024 * 1024, /* of replies that a client has not read */
};

enum { NANOSECONDS_A_MICROSECOND = 1000 }; /* libuv's unit, and ours */

typedef struct Parcel {
    Packet *packet;
    TAILQ_ENTRY(Parcel) link;
} Parcel;

typedef struct Exchange Exchange;

/* One WebSocket connection, or one HTTP request. */
typedef struct Link {
    Client client; /* the engine's; first, so that a Client leads back to its Link */
    Exchange *exchange;
    char character[MAX_NAME_BYTES + 1];
    bool is_request;

    struct lws *socket; /* the network's */

    /* Under the lock. */
    TAILQ_HEAD(, Parcel) outbox;
    Parcel frame; /* in the outbox at most once: a slow reader gets the newest frame only */
    size_t backlog_bytes;
    int status; /* of a request, once the engine has answered */
    bool is_closed, is_overrun, is_flagged;
    TAILQ_ENTRY(Link) flag_link;
} Link;

typedef struct Mail {
    enum { MAIL_OPENED, MAIL_MESSAGE, MAIL_CLOSED } kind;
    Link *link;
    BmlMessage *message;
    STAILQ_ENTRY(Mail) next;
} Mail;

struct Exchange {
    uv_mutex_t lock;
    uv_cond_t link_closed;
    uv_async_t *doorbell; /* the engine's; NULL once it has stopped */
    STAILQ_HEAD(, Mail) inbox;
    TAILQ_HEAD(, Link) flagged; /* links with news for the network */
    size_t open_links;
};

/* An exchange must not be moved once initialised. */
void exchange_init(Exchange *exchange, uv_async_t *doorbell);

/* Call it when both threads have stopped and all links are closed. */
void exchange_clear(Exchange *exchange);

/* ---- For the network thread ---- */

Link *link_open(Exchange *exchange, struct lws *socket, const char *character, bool is_request);

/* Hands `message` over. */
void link_post(Link *link, BmlMessage *message);
void link_close(Link *link);

/* The next link with news, or NULL. `is_overrun` says that it must be dropped for not reading. */
Link *exchange_take_flagged(Exchange *exchange, bool *is_overrun);

/* The next packet to send, which the caller releases, or NULL. `more` says if others follow. */
Packet *link_take(Link *link, bool *more);

/* A request's HTTP status, or 0 while it is unanswered. */
int link_status(Link *link);

/* ---- For the engine thread ---- */

/* The oldest mail, which the caller passes to mail_destroy, or NULL. */
Mail *exchange_take_mail(Exchange *exchange);

/* Destroys its message, and its link too if that has closed. */
void mail_destroy(Mail *mail);

void link_answer(Link *link, int status);
bool exchange_has_news(Exchange *exchange);

/* No mail rings the doorbell after this. */
void exchange_remove_doorbell(Exchange *exchange);

/* Waits until every link has closed, or for `patience` if that is sooner. */
void exchange_await_closing(Exchange *exchange, BmlTime patience);
