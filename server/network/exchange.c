#include "server/network/exchange.h"

#include "server/protocol/replies.h"

#include <stdio.h>

enum {
    MAIL_OVERHEAD_BYTES = 256,
    THROTTLING_BYTES = 1024 * 1024, /* of mail that the engine has not read */
};

const char watchers_refusal[] = "this token is for watching, not for sending";

void exchange_init(Exchange *exchange, Quotas *quotas, uv_async_t *doorbell) {
    *exchange = (Exchange){.quotas = quotas, .doorbell = doorbell};
    if (uv_mutex_init(&exchange->lock) != 0 || uv_cond_init(&exchange->link_closed) != 0) {
        abort();
    }
    TAILQ_INIT(&exchange->turns);
    TAILQ_INIT(&exchange->flagged);
}

void exchange_clear(Exchange *exchange) {
    for (Mail *mail = NULL; (mail = exchange_take_mail(exchange));) {
        mail_finish(mail);
    }
    uv_cond_destroy(&exchange->link_closed);
    uv_mutex_destroy(&exchange->lock);
}

/* ---- With the lock held ---- */

static void await_turn(Connection *link) {
    Exchange *exchange = link->exchange;
    link->is_in_turn = true;
    TAILQ_INSERT_TAIL(&exchange->turns, link, turn_link);
    if (exchange->doorbell) {
        uv_async_send(exchange->doorbell);
    }
}

static void set_inbox_bytes(Connection *link, size_t bytes) {
    quotas_account(link->exchange->quotas, link->inbox_bytes, bytes);
    link->inbox_bytes = bytes;
}

static void post(Connection *link, Mail contents) {
    Mail *mail = memory_allocate(sizeof *mail);
    *mail = contents;
    mail->link = link;
    STAILQ_INSERT_TAIL(&link->inbox, mail, next);
    set_inbox_bytes(link, link->inbox_bytes + MAIL_OVERHEAD_BYTES + mail->length);
    if (!link->is_in_turn) {
        await_turn(link);
    }
}

static void flag(Connection *link) {
    if (!link->is_flagged && !link->is_closed) {
        link->is_flagged = true;
        TAILQ_INSERT_TAIL(&link->exchange->flagged, link, flag_link);
    }
}

static void unflag(Connection *link) {
    if (link->is_flagged) {
        link->is_flagged = false;
        TAILQ_REMOVE(&link->exchange->flagged, link, flag_link);
    }
}

/* Whatever is unsent gives way to the reason. */
static void dismiss(Connection *link, Cause cause, CloseCode code) {
    Packet *error = reply_refusal(cause.text, true);
    outbox_empty(&link->outbox);
    if (!link->is_closed) {
        outbox_add_reply(&link->outbox, error);
    }
    packet_release(error);
    link->is_dismissed = true;
    link->status = STATUS_UNAVAILABLE;
    link->farewell = code;
    flag(link);
}

/* A request has one response, so there a later reply replaces an earlier one. */
static void add_reply(Connection *link, Packet *packet) {
    Quotas *quotas = link->exchange->quotas;
    if (link->is_request) {
        outbox_empty(&link->outbox);
    }
    Limit limit = outbox_limit_passed(&link->outbox, packet);
    if (limit == LIMIT_NONE) {
        outbox_add_reply(&link->outbox, packet);
    } else {
        dismiss(link, quotas_refuse(quotas, limit, link->character), CLOSE_POLICY);
    }
}

/* ---- The engine's side ---- */

static void deliver(Client *client, Packet *packet, Delivery delivery) {
    Connection *link = (Connection *)client;
    uv_mutex_lock(&link->exchange->lock);
    if (!link->is_closed && !link->is_dismissed) {
        if (delivery == DELIVER_FRAME) {
            outbox_add_frame(&link->outbox, packet);
        } else {
            add_reply(link, packet);
        }
        flag(link);
    }
    uv_mutex_unlock(&link->exchange->lock);
}

void connection_answer(Connection *link, Status status) {
    uv_mutex_lock(&link->exchange->lock);
    link->status = link->is_dismissed ? link->status : status;
    flag(link);
    uv_mutex_unlock(&link->exchange->lock);
}

void connection_reject(Connection *link, Cause cause) {
    uv_mutex_lock(&link->exchange->lock);
    dismiss(link, cause, CLOSE_LATER);
    uv_mutex_unlock(&link->exchange->lock);
}

Mail *exchange_take_mail(Exchange *exchange) {
    uv_mutex_lock(&exchange->lock);
    Connection *link = TAILQ_FIRST(&exchange->turns);
    Mail *mail = link ? STAILQ_FIRST(&link->inbox) : NULL;
    if (link) {
        TAILQ_REMOVE(&exchange->turns, link, turn_link);
        STAILQ_REMOVE_HEAD(&link->inbox, next);
    }
    uv_mutex_unlock(&exchange->lock);
    return mail;
}

void mail_finish(Mail *mail) {
    Connection *link = mail->link;
    uv_mutex_lock(&link->exchange->lock);
    set_inbox_bytes(link, link->inbox_bytes - MAIL_OVERHEAD_BYTES - mail->length);
    link->is_in_turn = false;
    if (!STAILQ_EMPTY(&link->inbox)) {
        await_turn(link);
    } else if (link->is_throttled) {
        flag(link);
    }
    uv_mutex_unlock(&link->exchange->lock);
    if (mail->kind == MAIL_CLOSED) {
        free(link);
    }
    request_destroy(mail->request);
    free(mail->text);
    free(mail->quoted);
    free(mail);
}

void exchange_dispatch(Exchange *exchange) {
    uv_mutex_lock(&exchange->lock);
    bool has_news = !TAILQ_EMPTY(&exchange->flagged);
    uv_mutex_unlock(&exchange->lock);
    if (has_news) {
        exchange->wake_network(exchange->network);
    }
}

void exchange_remove_doorbell(Exchange *exchange) {
    uv_mutex_lock(&exchange->lock);
    exchange->doorbell = NULL;
    uv_mutex_unlock(&exchange->lock);
}

void exchange_await_closing(Exchange *exchange, BmlTime patience) {
    BmlTime deadline = uptime() + patience;
    uv_mutex_lock(&exchange->lock);
    for (BmlTime left = patience;
         metric_read(&exchange->quotas->metrics, METRIC_CONNECTIONS) > 0 && left > 0;
         left = deadline - uptime()) {
        uv_cond_timedwait(&exchange->link_closed, &exchange->lock,
                          (uint64_t)left * NANOSECONDS_A_MICROSECOND);
    }
    uv_mutex_unlock(&exchange->lock);
}

/* ---- The network's side ---- */

Connection *connection_open(Exchange *exchange, Caller caller) {
    Connection *link = memory_allocate(sizeof *link);
    *link = (Connection){.client.deliver = deliver,
                         .exchange = exchange,
                         .is_request = caller.is_request,
                         .may_send = caller.may_send,
                         .socket = caller.socket};
    snprintf(link->character, sizeof link->character, "%s", caller.character);
    STAILQ_INIT(&link->inbox);
    outbox_init(&link->outbox, exchange->quotas);
    metric_add(&exchange->quotas->metrics, METRIC_CONNECTIONS, 1);
    connection_post(link, (Mail){.kind = MAIL_OPENED});
    return link;
}

bool connection_post(Connection *link, Mail contents) {
    uv_mutex_lock(&link->exchange->lock);
    post(link, contents);
    link->is_throttled |= link->inbox_bytes > THROTTLING_BYTES ||
                          !quotas_has_room(link->exchange->quotas, link->inbox_bytes, 0);
    bool may_read = !link->is_throttled;
    uv_mutex_unlock(&link->exchange->lock);
    return may_read;
}

void connection_close(Connection *link) {
    Exchange *exchange = link->exchange;
    uv_mutex_lock(&exchange->lock);
    link->is_closed = true;
    unflag(link);
    outbox_empty(&link->outbox);
    post(link, (Mail){.kind = MAIL_CLOSED});
    metric_add(&exchange->quotas->metrics, METRIC_CONNECTIONS, -1);
    uv_cond_signal(&exchange->link_closed);
    uv_mutex_unlock(&exchange->lock);
}

News exchange_take_news(Exchange *exchange) {
    uv_mutex_lock(&exchange->lock);
    Connection *link = TAILQ_FIRST(&exchange->flagged);
    News news = {.link = link};
    if (link) {
        unflag(link);
        news.may_read_again = link->is_throttled && link->inbox_bytes == 0;
        news.is_leaving = link->farewell != CLOSE_NONE;
        link->is_throttled &= !news.may_read_again;
    }
    uv_mutex_unlock(&exchange->lock);
    return news;
}

Outgoing connection_take(Connection *link) {
    uv_mutex_lock(&link->exchange->lock);
    Outgoing outgoing = {.farewell = link->farewell, .status = link->status};
    if (!link->is_request || link->status != STATUS_UNANSWERED) {
        outgoing.packet = outbox_take(&link->outbox);
        outgoing.has_more = !TAILQ_EMPTY(&link->outbox.parcels);
    }
    uv_mutex_unlock(&link->exchange->lock);
    return outgoing;
}
