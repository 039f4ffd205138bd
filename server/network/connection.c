#include "server/network/connection.h"

#include <assert.h>
#include <stdio.h>

enum {
    ITEM_OVERHEAD_BYTES = 256,
    MAX_INBOX_BYTES = 1024 * 1024, /* past this, the connection is throttled */
};

void bus_init(MessageBus *bus, Quotas *quotas, uv_async_t *engine_wakeup) {
    *bus = (MessageBus){.quotas = quotas, .engine_wakeup = engine_wakeup};
    if (uv_mutex_init(&bus->lock) != 0 || uv_cond_init(&bus->connection_closed) != 0) {
        abort();
    }
    TAILQ_INIT(&bus->for_engine);
    TAILQ_INIT(&bus->for_network);
}

void bus_clear(MessageBus *bus) {
    for (InboxItem *item = NULL; (item = bus_take_item(bus));) {
        inbox_item_finish(item);
    }
    uv_cond_destroy(&bus->connection_closed);
    uv_mutex_destroy(&bus->lock);
}

/* ---- With the lock held ---- */

static void queue_for_engine(Connection *connection) {
    MessageBus *bus = connection->bus;
    assert(!connection->is_with_engine && !STAILQ_EMPTY(&connection->inbox));
    connection->is_with_engine = true;
    TAILQ_INSERT_TAIL(&bus->for_engine, connection, engine_link);
    if (bus->engine_wakeup) {
        uv_async_send(bus->engine_wakeup);
    }
}

static void set_inbox_bytes(Connection *connection, size_t bytes) {
    quotas_account(connection->bus->quotas, connection->inbox_bytes, bytes);
    connection->inbox_bytes = bytes;
}

static void post(Connection *connection, InboxItem contents) {
    InboxItem *item = memory_allocate(sizeof *item);
    *item = contents;
    item->connection = connection;
    STAILQ_INSERT_TAIL(&connection->inbox, item, next);
    set_inbox_bytes(connection, connection->inbox_bytes + ITEM_OVERHEAD_BYTES + item->length);
    if (!connection->is_with_engine) {
        queue_for_engine(connection);
    }
}

static void queue_for_network(Connection *connection) {
    if (!connection->is_for_network && !connection->is_closed) {
        connection->is_for_network = true;
        TAILQ_INSERT_TAIL(&connection->bus->for_network, connection, network_link);
    }
}

static void unqueue_for_network(Connection *connection) {
    if (connection->is_for_network) {
        connection->is_for_network = false;
        TAILQ_REMOVE(&connection->bus->for_network, connection, network_link);
    }
}

/* The error replaces everything that is unsent. */
static void close_with_error(Connection *connection, ErrorText cause, CloseCode code) {
    Packet *error = reply_refusal(cause.text, true);
    outbox_empty(&connection->outbox);
    if (!connection->is_closed) {
        outbox_add_reply(&connection->outbox, error);
    }
    packet_release(error);
    connection->is_rejected = true;
    connection->status = STATUS_UNAVAILABLE;
    connection->close_code = code;
    queue_for_network(connection);
}

/* A POST has one response, so a later reply replaces an earlier one. */
static void add_reply(Connection *connection, Packet *packet) {
    Quotas *quotas = connection->bus->quotas;
    if (connection->is_http) {
        outbox_empty(&connection->outbox);
    }
    Limit limit = outbox_limit_exceeded(&connection->outbox, packet);
    if (limit == LIMIT_NONE) {
        outbox_add_reply(&connection->outbox, packet);
    } else {
        close_with_error(connection, quotas_refuse(quotas, limit, connection->character),
                         CLOSE_POLICY);
    }
}

/* ---- For the engine thread ---- */

static void deliver(Client *client, Packet *packet, Delivery delivery) {
    Connection *connection = OWNER_OF(client, Connection, client);
    uv_mutex_lock(&connection->bus->lock);
    if (!connection->is_closed && !connection->is_rejected) {
        if (delivery == DELIVER_FRAME) {
            outbox_add_frame(&connection->outbox, packet);
        } else {
            add_reply(connection, packet);
        }
        queue_for_network(connection);
    }
    uv_mutex_unlock(&connection->bus->lock);
}

void connection_answer(Connection *connection, HttpStatus status) {
    assert(connection->is_http && status != STATUS_UNANSWERED);
    uv_mutex_lock(&connection->bus->lock);
    connection->status = connection->is_rejected ? connection->status : status;
    queue_for_network(connection);
    uv_mutex_unlock(&connection->bus->lock);
}

void connection_reject(Connection *connection, ErrorText cause) {
    uv_mutex_lock(&connection->bus->lock);
    close_with_error(connection, cause, CLOSE_TRY_LATER);
    uv_mutex_unlock(&connection->bus->lock);
}

InboxItem *bus_take_item(MessageBus *bus) {
    uv_mutex_lock(&bus->lock);
    Connection *connection = TAILQ_FIRST(&bus->for_engine);
    InboxItem *item = connection ? STAILQ_FIRST(&connection->inbox) : NULL;
    if (connection) {
        TAILQ_REMOVE(&bus->for_engine, connection, engine_link);
        STAILQ_REMOVE_HEAD(&connection->inbox, next);
    }
    uv_mutex_unlock(&bus->lock);
    return item;
}

void inbox_item_finish(InboxItem *item) {
    Connection *connection = item->connection;
    uv_mutex_lock(&connection->bus->lock);
    set_inbox_bytes(connection, connection->inbox_bytes - ITEM_OVERHEAD_BYTES - item->length);
    assert(connection->is_with_engine);
    assert(item->kind != INBOX_CLOSED || STAILQ_EMPTY(&connection->inbox));
    connection->is_with_engine = false;
    if (!STAILQ_EMPTY(&connection->inbox)) {
        queue_for_engine(connection);
    } else if (connection->is_throttled) {
        queue_for_network(connection);
    }
    uv_mutex_unlock(&connection->bus->lock);
    if (item->kind == INBOX_CLOSED) {
        free(connection);
    }
    request_destroy(item->request);
    free(item->text);
    free(item->quoted);
    free(item);
}

void bus_wake_network(MessageBus *bus) {
    uv_mutex_lock(&bus->lock);
    bool has_updates = !TAILQ_EMPTY(&bus->for_network);
    uv_mutex_unlock(&bus->lock);
    if (has_updates) {
        bus->wake_network(bus->network);
    }
}

void bus_stop_waking_engine(MessageBus *bus) {
    uv_mutex_lock(&bus->lock);
    bus->engine_wakeup = NULL;
    uv_mutex_unlock(&bus->lock);
}

void bus_await_closing(MessageBus *bus, BmlTime timeout) {
    BmlTime deadline = uptime() + timeout;
    uv_mutex_lock(&bus->lock);
    for (BmlTime left = timeout;
         metric_read(&bus->quotas->metrics, METRIC_CONNECTIONS) > 0 && left > 0;
         left = deadline - uptime()) {
        uv_cond_timedwait(&bus->connection_closed, &bus->lock,
                          (uint64_t)left * NANOSECONDS_PER_MICROSECOND);
    }
    uv_mutex_unlock(&bus->lock);
}

/* ---- For the network thread ---- */

Connection *connection_open(MessageBus *bus, ConnectionInfo info) {
    Connection *connection = memory_allocate(sizeof *connection);
    *connection = (Connection){.client.deliver = deliver,
                               .bus = bus,
                               .is_http = info.is_http,
                               .may_send = info.may_send,
                               .socket = info.socket};
    snprintf(connection->character, sizeof connection->character, "%s", info.character);
    STAILQ_INIT(&connection->inbox);
    outbox_init(&connection->outbox, bus->quotas);
    metric_add(&bus->quotas->metrics, METRIC_CONNECTIONS, 1);
    connection_post(connection, (InboxItem){.kind = INBOX_OPENED});
    return connection;
}

bool connection_post(Connection *connection, InboxItem contents) {
    uv_mutex_lock(&connection->bus->lock);
    post(connection, contents);
    connection->is_throttled |=
        connection->inbox_bytes > MAX_INBOX_BYTES ||
        !quotas_has_room(connection->bus->quotas, connection->inbox_bytes, 0);
    bool may_read = !connection->is_throttled;
    uv_mutex_unlock(&connection->bus->lock);
    return may_read;
}

void connection_close(Connection *connection) {
    MessageBus *bus = connection->bus;
    uv_mutex_lock(&bus->lock);
    assert(!connection->is_closed);
    connection->is_closed = true;
    unqueue_for_network(connection);
    outbox_empty(&connection->outbox);
    post(connection, (InboxItem){.kind = INBOX_CLOSED});
    metric_add(&bus->quotas->metrics, METRIC_CONNECTIONS, -1);
    uv_cond_signal(&bus->connection_closed);
    uv_mutex_unlock(&bus->lock);
}

ConnectionUpdate bus_take_update(MessageBus *bus) {
    uv_mutex_lock(&bus->lock);
    Connection *connection = TAILQ_FIRST(&bus->for_network);
    ConnectionUpdate update = {.connection = connection};
    if (connection) {
        unqueue_for_network(connection);
        update.resumes_reading = connection->is_throttled && connection->inbox_bytes == 0;
        update.is_closing = connection->close_code != CLOSE_NONE;
        connection->is_throttled &= !update.resumes_reading;
    }
    uv_mutex_unlock(&bus->lock);
    return update;
}

Outgoing connection_take(Connection *connection) {
    uv_mutex_lock(&connection->bus->lock);
    Outgoing outgoing = {.close_code = connection->close_code, .status = connection->status};
    if (!connection->is_http || connection->status != STATUS_UNANSWERED) {
        outgoing.packet = outbox_take(&connection->outbox);
        outgoing.has_more = !TAILQ_EMPTY(&connection->outbox.items);
    }
    uv_mutex_unlock(&connection->bus->lock);
    return outgoing;
}
