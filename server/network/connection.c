#include "server/network/connection.h"

#include <assert.h>
#include <libwebsockets.h>

enum {
    ITEM_OVERHEAD_BYTES = 256,
    MAX_INBOX_BYTES = 1024 * 1024, /* past this, the connection is throttled */
};

void bus_init(MessageBus *bus, uv_loop_t *loop, uv_async_cb on_items) {
    *bus = (MessageBus){.lock = PTHREAD_MUTEX_INITIALIZER};
    TAILQ_INIT(&bus->for_engine);
    TAILQ_INIT(&bus->for_network);
    uv_async_init(loop, &bus->engine_wakeup, on_items);
}

/* ---- The outbox, with the lock held ---- */

/* In bytes. Most replies are smaller than their overhead. */
static size_t cost_of(const Packet *reply) {
    return sizeof(OutboxItem) + sizeof(Packet) + PACKET_HEADROOM + reply->length;
}

/* `item` is a reply, or the oldest frame. The caller releases the packet. */
static Packet *outbox_remove(Outbox *outbox, OutboxItem *item) {
    Packet *packet = item->packet;
    TAILQ_REMOVE(&outbox->items, item, link);
    if (item->is_frame) {
        assert(outbox->frame_count > 0 && item == &outbox->frames[outbox->first_frame]);
        outbox->first_frame = (outbox->first_frame + 1) % MAX_WAITING_FRAMES;
        outbox->frame_count--;
    } else {
        quotas_account(&outbox->reply_bytes, outbox->reply_bytes - cost_of(packet));
        free(item);
    }
    return packet;
}

static void outbox_empty(Outbox *outbox) {
    for (OutboxItem *item = TAILQ_FIRST(&outbox->items), *next = NULL; item; item = next) {
        next = TAILQ_NEXT(item, link);
        packet_release(outbox_remove(outbox, item));
    }
}

static void outbox_add_reply(Outbox *outbox, Packet *packet) {
    OutboxItem *item = memory_allocate(sizeof *item);
    item->packet = packet_retain(packet);
    TAILQ_INSERT_TAIL(&outbox->items, item, link);
    quotas_account(&outbox->reply_bytes, outbox->reply_bytes + cost_of(packet));
}

static void outbox_add_frame(Outbox *outbox, Packet *packet) {
    outbox->is_behind |= outbox->frame_count == MAX_WAITING_FRAMES;
    while (outbox->is_behind && outbox->frame_count > 0) {
        packet_release(outbox_remove(outbox, &outbox->frames[outbox->first_frame]));
        metric_add(METRIC_FRAMES_SKIPPED, 1);
    }
    size_t slot = (outbox->first_frame + outbox->frame_count++) % MAX_WAITING_FRAMES;
    OutboxItem *item = &outbox->frames[slot];
    *item = (OutboxItem){packet_retain(packet), .is_frame = true};
    TAILQ_INSERT_TAIL(&outbox->items, item, link);
}

/* ---- The queues, with the lock held ---- */

static void queue_for_engine(Connection *connection) {
    MessageBus *bus = connection->bus;
    assert(!connection->is_with_engine && !STAILQ_EMPTY(&connection->inbox));
    connection->is_with_engine = true;
    TAILQ_INSERT_TAIL(&bus->for_engine, connection, engine_link);
    if (!uv_is_closing((uv_handle_t *)&bus->engine_wakeup)) {
        uv_async_send(&bus->engine_wakeup);
    }
}

static void post(Connection *connection, InboxItem contents) {
    InboxItem *item = memory_allocate(sizeof *item);
    *item = contents;
    item->connection = connection;
    STAILQ_INSERT_TAIL(&connection->inbox, item, next);
    quotas_account(&connection->inbox_bytes,
                   connection->inbox_bytes + ITEM_OVERHEAD_BYTES + item->length);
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
static void close_with_error(Connection *connection, Limit limit, CloseCode code) {
    Packet *error = reply_refusal(quotas_refuse(limit, connection->character).text, true);
    outbox_empty(&connection->outbox);
    if (!connection->is_closed) {
        outbox_add_reply(&connection->outbox, error);
    }
    packet_release(error);
    connection->status = STATUS_UNAVAILABLE;
    connection->close_code = code;
    queue_for_network(connection);
}

/* A POST has one response, so a later reply replaces an earlier one. */
static void add_reply(Connection *connection, Packet *packet) {
    if (connection->is_http) {
        outbox_empty(&connection->outbox);
    }
    size_t unread = connection->outbox.reply_bytes;
    if ((int64_t)unread > quotas.of[LIMIT_UNREAD_BYTES]) {
        close_with_error(connection, LIMIT_UNREAD_BYTES, CLOSE_POLICY);
    } else if (unread > 0 && !quotas_has_room(unread, cost_of(packet))) {
        close_with_error(connection, LIMIT_MEMORY_BYTES, CLOSE_POLICY);
    } else {
        outbox_add_reply(&connection->outbox, packet);
    }
}

/* ---- For the engine thread ---- */

static void deliver(Client *client, Packet *packet, Delivery delivery) {
    Connection *connection = OWNER_OF(client, Connection, client);
    pthread_mutex_lock(&connection->bus->lock);
    if (!connection->is_closed && connection->close_code == CLOSE_NONE) {
        if (delivery == DELIVER_FRAME) {
            outbox_add_frame(&connection->outbox, packet);
        } else {
            add_reply(connection, packet);
        }
        queue_for_network(connection);
    }
    pthread_mutex_unlock(&connection->bus->lock);
}

void connection_answer(Connection *connection, HttpStatus status) {
    assert(connection->is_http && status != STATUS_UNANSWERED);
    pthread_mutex_lock(&connection->bus->lock);
    connection->status = connection->close_code == CLOSE_NONE ? status : connection->status;
    queue_for_network(connection);
    pthread_mutex_unlock(&connection->bus->lock);
}

void connection_reject(Connection *connection, Limit limit) {
    pthread_mutex_lock(&connection->bus->lock);
    close_with_error(connection, limit, CLOSE_TRY_LATER);
    pthread_mutex_unlock(&connection->bus->lock);
}

InboxItem *bus_take_item(MessageBus *bus) {
    pthread_mutex_lock(&bus->lock);
    Connection *connection = TAILQ_FIRST(&bus->for_engine);
    InboxItem *item = connection ? STAILQ_FIRST(&connection->inbox) : NULL;
    if (connection) {
        TAILQ_REMOVE(&bus->for_engine, connection, engine_link);
        STAILQ_REMOVE_HEAD(&connection->inbox, next);
    }
    pthread_mutex_unlock(&bus->lock);
    return item;
}

void inbox_item_finish(InboxItem *item) {
    Connection *connection = item->connection;
    pthread_mutex_lock(&connection->bus->lock);
    quotas_account(&connection->inbox_bytes,
                   connection->inbox_bytes - ITEM_OVERHEAD_BYTES - item->length);
    assert(connection->is_with_engine);
    assert(item->kind != INBOX_CLOSED || STAILQ_EMPTY(&connection->inbox));
    connection->is_with_engine = false;
    if (!STAILQ_EMPTY(&connection->inbox)) {
        queue_for_engine(connection);
    } else if (connection->is_throttled) {
        queue_for_network(connection);
    }
    pthread_mutex_unlock(&connection->bus->lock);
    if (item->kind == INBOX_CLOSED) {
        free(connection);
    }
    request_destroy(item->request);
    free(item->text);
    free(item->quoted);
    free(item);
}

void bus_wake_network(MessageBus *bus) {
    pthread_mutex_lock(&bus->lock);
    bool has_updates = !TAILQ_EMPTY(&bus->for_network);
    pthread_mutex_unlock(&bus->lock);
    if (has_updates) {
        lws_cancel_service(bus->sockets);
    }
}

/* ---- For the network thread ---- */

Connection *connection_open(MessageBus *bus, struct lws *socket, const char *character,
                            bool is_http, bool may_send) {
    Connection *connection = memory_allocate(sizeof *connection);
    *connection = (Connection){bus, "", is_http, may_send, socket, .client.deliver = deliver};
    snprintf(connection->character, sizeof connection->character, "%s", character);
    STAILQ_INIT(&connection->inbox);
    TAILQ_INIT(&connection->outbox.items);
    metric_add(METRIC_CONNECTIONS, 1);
    connection_post(connection, (InboxItem){.kind = INBOX_OPENED});
    return connection;
}

bool connection_post(Connection *connection, InboxItem contents) {
    pthread_mutex_lock(&connection->bus->lock);
    post(connection, contents);
    connection->is_throttled |=
        connection->inbox_bytes > MAX_INBOX_BYTES || !quotas_has_room(connection->inbox_bytes, 0);
    bool may_read = !connection->is_throttled;
    pthread_mutex_unlock(&connection->bus->lock);
    return may_read;
}

void connection_close(Connection *connection) {
    MessageBus *bus = connection->bus;
    pthread_mutex_lock(&bus->lock);
    assert(!connection->is_closed);
    connection->is_closed = true;
    unqueue_for_network(connection);
    outbox_empty(&connection->outbox);
    post(connection, (InboxItem){.kind = INBOX_CLOSED});
    metric_add(METRIC_CONNECTIONS, -1);
    pthread_mutex_unlock(&bus->lock);
}

ConnectionUpdate bus_take_update(MessageBus *bus) {
    pthread_mutex_lock(&bus->lock);
    Connection *connection = TAILQ_FIRST(&bus->for_network);
    ConnectionUpdate update = {.connection = connection};
    if (connection) {
        unqueue_for_network(connection);
        update.resumes_reading = connection->is_throttled && connection->inbox_bytes == 0;
        update.is_closing = connection->close_code != CLOSE_NONE;
        connection->is_throttled &= !update.resumes_reading;
    }
    pthread_mutex_unlock(&bus->lock);
    return update;
}

Outgoing connection_take(Connection *connection) {
    pthread_mutex_lock(&connection->bus->lock);
    Outgoing outgoing = {.close_code = connection->close_code, .status = connection->status};
    Outbox *outbox = &connection->outbox;
    OutboxItem *item = TAILQ_FIRST(&outbox->items);
    if (item && (!connection->is_http || connection->status != STATUS_UNANSWERED)) {
        outbox->is_behind &= !item->is_frame;
        metric_add(METRIC_FRAMES_SENT, item->is_frame);
        metric_add(METRIC_BYTES_SENT, (int64_t)item->packet->length);
        outgoing.has_more = TAILQ_NEXT(item, link) != NULL;
        outgoing.packet = outbox_remove(outbox, item);
    }
    pthread_mutex_unlock(&connection->bus->lock);
    return outgoing;
}
