#include "server/network/outbox.h"
#include "base/memory.h"

#include <assert.h>

void outbox_init(Outbox *outbox, Quotas *quotas) {
    *outbox = (Outbox){.quotas = quotas};
    TAILQ_INIT(&outbox->items);
}

/* In bytes. Most replies are smaller than their overhead. */
static size_t cost_of(const Packet *reply) {
    return sizeof(OutboxItem) + sizeof(Packet) + PACKET_HEADROOM + reply->length;
}

static void set_reply_bytes(Outbox *outbox, size_t bytes) {
    quotas_account(outbox->quotas, outbox->reply_bytes, bytes);
    outbox->reply_bytes = bytes;
}

static Packet *take_oldest_frame(Outbox *outbox) {
    assert(outbox->frame_count > 0);
    OutboxItem *item = &outbox->frames[outbox->first_frame];
    TAILQ_REMOVE(&outbox->items, item, link);
    outbox->first_frame = (outbox->first_frame + 1) % MAX_WAITING_FRAMES;
    outbox->frame_count--;
    return item->packet;
}

static Packet *remove_first(Outbox *outbox, OutboxItem *item) {
    assert(item == TAILQ_FIRST(&outbox->items));
    if (item->is_frame) {
        return take_oldest_frame(outbox);
    }
    Packet *packet = item->packet;
    TAILQ_REMOVE(&outbox->items, item, link);
    set_reply_bytes(outbox, outbox->reply_bytes - cost_of(packet));
    free(item);
    return packet;
}

void outbox_empty(Outbox *outbox) {
    for (OutboxItem *item = TAILQ_FIRST(&outbox->items), *next = NULL; item; item = next) {
        next = TAILQ_NEXT(item, link);
        packet_release(remove_first(outbox, item));
    }
}

void outbox_add_reply(Outbox *outbox, Packet *packet) {
    OutboxItem *item = memory_allocate(sizeof *item);
    item->packet = packet_retain(packet);
    TAILQ_INSERT_TAIL(&outbox->items, item, link);
    set_reply_bytes(outbox, outbox->reply_bytes + cost_of(packet));
}

void outbox_add_frame(Outbox *outbox, Packet *packet) {
    outbox->is_behind |= outbox->frame_count == MAX_WAITING_FRAMES;
    while (outbox->is_behind && outbox->frame_count > 0) {
        packet_release(take_oldest_frame(outbox));
        metric_add(&outbox->quotas->metrics, METRIC_FRAMES_SKIPPED, 1);
    }
    size_t slot = (outbox->first_frame + outbox->frame_count++) % MAX_WAITING_FRAMES;
    OutboxItem *item = &outbox->frames[slot];
    *item = (OutboxItem){packet_retain(packet), .is_frame = true};
    TAILQ_INSERT_TAIL(&outbox->items, item, link);
}

Limit outbox_limit_exceeded(const Outbox *outbox, const Packet *reply) {
    const Quotas *quotas = outbox->quotas;
    if ((int64_t)outbox->reply_bytes > quotas->limits.of[LIMIT_UNREAD_BYTES]) {
        return LIMIT_UNREAD_BYTES;
    }
    bool has_room =
        outbox->reply_bytes == 0 || quotas_has_room(quotas, outbox->reply_bytes, cost_of(reply));
    return has_room ? LIMIT_NONE : LIMIT_MEMORY_BYTES;
}

Packet *outbox_take(Outbox *outbox) {
    OutboxItem *item = TAILQ_FIRST(&outbox->items);
    if (!item) {
        return NULL;
    }
    Metrics *metrics = &outbox->quotas->metrics;
    outbox->is_behind &= !item->is_frame;
    metric_add(metrics, METRIC_FRAMES_SENT, item->is_frame);
    metric_add(metrics, METRIC_BYTES_SENT, (int64_t)item->packet->length);
    return remove_first(outbox, item);
}
