#include "server/exchange.h"

#include <stdio.h>

void exchange_init(Exchange *exchange, uv_async_t *doorbell) {
    *exchange = (Exchange){.doorbell = doorbell};
    if (uv_mutex_init(&exchange->lock) != 0 || uv_cond_init(&exchange->link_closed) != 0) {
        abort();
    }
    STAILQ_INIT(&exchange->inbox);
    TAILQ_INIT(&exchange->flagged);
}

void exchange_clear(Exchange *exchange) {
    for (Mail *mail = NULL; (mail = exchange_take_mail(exchange));) {
        mail_destroy(mail);
    }
    uv_cond_destroy(&exchange->link_closed);
    uv_mutex_destroy(&exchange->lock);
}

/* ---- With the lock held ---- */

static void post(Mail contents) {
    Exchange *exchange = contents.link->exchange;
    Mail *mail = memory_allocate(sizeof *mail);
    *mail = contents;
    STAILQ_INSERT_TAIL(&exchange->inbox, mail, next);
    if (exchange->doorbell) {
        uv_async_send(exchange->doorbell);
    }
}

static void flag(Link *link) {
    if (!link->is_flagged && !link->is_closed) {
        link->is_flagged = true;
        TAILQ_INSERT_TAIL(&link->exchange->flagged, link, flag_link);
    }
}

static void unflag(Link *link) {
    if (link->is_flagged) {
        link->is_flagged = false;
        TAILQ_REMOVE(&link->exchange->flagged, link, flag_link);
    }
}

static Packet *unpack(Link *link, Parcel *parcel) {
    Packet *packet = parcel->packet;
    TAILQ_REMOVE(&link->outbox, parcel, link);
    link->backlog_bytes -= packet->length;
    parcel->packet = NULL;
    if (parcel != &link->frame) {
        free(parcel);
    }
    return packet;
}

static void empty_outbox(Link *link) {
    for (Parcel *parcel = TAILQ_FIRST(&link->outbox), *next = NULL; parcel; parcel = next) {
        next = TAILQ_NEXT(parcel, link);
        packet_release(unpack(link, parcel));
    }
}

/* A request has one response, so there a later reply replaces an earlier one, as frames do. */
static void enqueue(Link *link, Packet *packet, Delivery delivery) {
    bool replaces = delivery == DELIVER_FRAME || link->is_request;
    if (replaces && link->frame.packet) {
        packet_release(unpack(link, &link->frame));
    }
    Parcel *parcel = replaces ? &link->frame : memory_allocate(sizeof *parcel);
    parcel->packet = packet_retain(packet);
    TAILQ_INSERT_TAIL(&link->outbox, parcel, link);
    link->backlog_bytes += packet->length;
    if (link->backlog_bytes > MAX_BACKLOG_BYTES) {
        link->is_overrun = true;
        empty_outbox(link);
    }
}

/* ---- The engine's side ---- */

static void deliver(Client *client, Packet *packet, Delivery delivery) {
    Link *link = (Link *)client;
    uv_mutex_lock(&link->exchange->lock);
    if (!link->is_closed && !link->is_overrun) {
        enqueue(link, packet, delivery);
        flag(link);
    }
    uv_mutex_unlock(&link->exchange->lock);
}

void link_answer(Link *link, int status) {
    uv_mutex_lock(&link->exchange->lock);
    link->status = status;
    flag(link);
    uv_mutex_unlock(&link->exchange->lock);
}

Mail *exchange_take_mail(Exchange *exchange) {
    uv_mutex_lock(&exchange->lock);
    Mail *mail = STAILQ_FIRST(&exchange->inbox);
    if (mail) {
        STAILQ_REMOVE_HEAD(&exchange->inbox, next);
    }
    uv_mutex_unlock(&exchange->lock);
    return mail;
}

void mail_destroy(Mail *mail) {
    bml_message_destroy(mail->message);
    if (mail->kind == MAIL_CLOSED) {
        free(mail->link);
    }
    free(mail);
}

bool exchange_has_news(Exchange *exchange) {
    uv_mutex_lock(&exchange->lock);
    bool has_news = !TAILQ_EMPTY(&exchange->flagged);
    uv_mutex_unlock(&exchange->lock);
    return has_news;
}

void exchange_remove_doorbell(Exchange *exchange) {
    uv_mutex_lock(&exchange->lock);
    exchange->doorbell = NULL;
    uv_mutex_unlock(&exchange->lock);
}

void exchange_await_closing(Exchange *exchange, BmlTime patience) {
    uint64_t deadline = uv_hrtime() + (uint64_t)patience * NANOSECONDS_A_MICROSECOND;
    uv_mutex_lock(&exchange->lock);
    for (uint64_t now = uv_hrtime(); exchange->open_links > 0 && now < deadline;
         now = uv_hrtime()) {
        uv_cond_timedwait(&exchange->link_closed, &exchange->lock, deadline - now);
    }
    uv_mutex_unlock(&exchange->lock);
}

/* ---- The network's side ---- */

Link *link_open(Exchange *exchange, struct lws *socket, const char *character, bool is_request) {
    Link *link = memory_allocate(sizeof *link);
    *link = (Link){.client.deliver = deliver,
                   .exchange = exchange,
                   .is_request = is_request,
                   .socket = socket};
    snprintf(link->character, sizeof link->character, "%s", character);
    TAILQ_INIT(&link->outbox);
    uv_mutex_lock(&exchange->lock);
    exchange->open_links++;
    post((Mail){.kind = MAIL_OPENED, .link = link});
    uv_mutex_unlock(&exchange->lock);
    return link;
}

void link_post(Link *link, BmlMessage *message) {
    uv_mutex_lock(&link->exchange->lock);
    post((Mail){.kind = MAIL_MESSAGE, .link = link, .message = message});
    uv_mutex_unlock(&link->exchange->lock);
}

void link_close(Link *link) {
    Exchange *exchange = link->exchange;
    uv_mutex_lock(&exchange->lock);
    link->is_closed = true;
    unflag(link);
    empty_outbox(link);
    post((Mail){.kind = MAIL_CLOSED, .link = link});
    exchange->open_links--;
    uv_cond_signal(&exchange->link_closed);
    uv_mutex_unlock(&exchange->lock);
}

Link *exchange_take_flagged(Exchange *exchange, bool *is_overrun) {
    uv_mutex_lock(&exchange->lock);
    Link *link = TAILQ_FIRST(&exchange->flagged);
    if (link) {
        unflag(link);
        *is_overrun = link->is_overrun;
    }
    uv_mutex_unlock(&exchange->lock);
    return link;
}

Packet *link_take(Link *link, bool *more) {
    uv_mutex_lock(&link->exchange->lock);
    Parcel *parcel = TAILQ_FIRST(&link->outbox);
    Packet *packet = parcel ? unpack(link, parcel) : NULL;
    *more = !TAILQ_EMPTY(&link->outbox);
    uv_mutex_unlock(&link->exchange->lock);
    return packet;
}

int link_status(Link *link) {
    uv_mutex_lock(&link->exchange->lock);
    int status = link->status;
    uv_mutex_unlock(&link->exchange->lock);
    return status;
}
