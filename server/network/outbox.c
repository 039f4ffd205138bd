#include "server/network/outbox.h"

void outbox_init(Outbox *outbox, Quotas *quotas) {
    *outbox = (Outbox){.quotas = quotas};
    TAILQ_INIT(&outbox->parcels);
}

/* Most replies are smaller than their wrapping. */
static size_t cost_of(const Packet *reply) {
    return sizeof(Parcel) + sizeof(Packet) + PACKET_HEADROOM + reply->length;
}

static void set_reply_bytes(Outbox *outbox, size_t bytes) {
    quotas_account(outbox->quotas, outbox->reply_bytes, bytes);
    outbox->reply_bytes = bytes;
}

static Packet *take_oldest_frame(Outbox *outbox) {
    Parcel *parcel = &outbox->frames[outbox->first_frame];
    TAILQ_REMOVE(&outbox->parcels, parcel, link);
    outbox->first_frame = (outbox->first_frame + 1) % MOST_WAITING_FRAMES;
    outbox->frame_count--;
    return parcel->packet;
}

/* `parcel` is the first. */
static Packet *unpack(Outbox *outbox, Parcel *parcel) {
    if (parcel->is_frame) {
        return take_oldest_frame(outbox);
    }
    Packet *packet = parcel->packet;
    TAILQ_REMOVE(&outbox->parcels, parcel, link);
    set_reply_bytes(outbox, outbox->reply_bytes - cost_of(packet));
    free(parcel);
    return packet;
}

void outbox_empty(Outbox *outbox) {
    for (Parcel *parcel = TAILQ_FIRST(&outbox->parcels), *next = NULL; parcel; parcel = next) {
        next = TAILQ_NEXT(parcel, link);
        packet_release(unpack(outbox, parcel));
    }
}

void outbox_add_reply(Outbox *outbox, Packet *packet) {
    Parcel *parcel = memory_allocate(sizeof *parcel);
    parcel->packet = packet_retain(packet);
    TAILQ_INSERT_TAIL(&outbox->parcels, parcel, link);
    set_reply_bytes(outbox, outbox->reply_bytes + cost_of(packet));
}

void outbox_add_frame(Outbox *outbox, Packet *packet) {
    outbox->is_behind |= outbox->frame_count == MOST_WAITING_FRAMES;
    while (outbox->is_behind && outbox->frame_count > 0) {
        packet_release(take_oldest_frame(outbox));
        metric_add(&outbox->quotas->metrics, METRIC_FRAMES_SKIPPED, 1);
    }
    size_t slot = (outbox->first_frame + outbox->frame_count++) % MOST_WAITING_FRAMES;
    Parcel *parcel = &outbox->frames[slot];
    *parcel = (Parcel){packet_retain(packet), .is_frame = true};
    TAILQ_INSERT_TAIL(&outbox->parcels, parcel, link);
}

Limit outbox_limit_passed(const Outbox *outbox, const Packet *reply) {
    const Quotas *quotas = outbox->quotas;
    if ((int64_t)outbox->reply_bytes > quotas->limits.of[LIMIT_UNREAD_BYTES]) {
        return LIMIT_UNREAD_BYTES;
    }
    bool has_room =
        outbox->reply_bytes == 0 || quotas_has_room(quotas, outbox->reply_bytes, cost_of(reply));
    return has_room ? LIMIT_NONE : LIMIT_MEMORY_BYTES;
}

Packet *outbox_take(Outbox *outbox) {
    Parcel *parcel = TAILQ_FIRST(&outbox->parcels);
    if (!parcel) {
        return NULL;
    }
    Metrics *metrics = &outbox->quotas->metrics;
    outbox->is_behind &= !parcel->is_frame;
    metric_add(metrics, METRIC_FRAMES_SENT, parcel->is_frame);
    metric_add(metrics, METRIC_BYTES_SENT, (int64_t)parcel->packet->length);
    return unpack(outbox, parcel);
}
