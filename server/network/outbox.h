/* The packets that are waiting to go to one client, in order. Replies are never dropped. A few
 * frames may wait, but once the client has fallen behind only the newest is kept. */
#pragma once

#include "server/common/quotas.h"
#include "server/protocol/packet.h"

#include <sys/queue.h>

enum { MAX_WAITING_FRAMES = 4 };

typedef struct OutboxItem {
    Packet *packet;
    bool is_frame;
    TAILQ_ENTRY(OutboxItem) link;
} OutboxItem;

typedef struct {
    Quotas *quotas;
    TAILQ_HEAD(, OutboxItem) items;
    size_t reply_bytes;
    OutboxItem frames[MAX_WAITING_FRAMES]; /* a ring buffer, so that frames need no allocation */
    size_t first_frame, frame_count;
    bool is_behind;
} Outbox;

/* An outbox must not be moved once initialised. */
void outbox_init(Outbox *outbox, Quotas *quotas);
void outbox_empty(Outbox *outbox);

/* These retain the packet. */
void outbox_add_reply(Outbox *outbox, Packet *packet);
void outbox_add_frame(Outbox *outbox, Packet *packet);

/* The limit that one more reply would pass, or LIMIT_NONE. */
Limit outbox_limit_exceeded(const Outbox *outbox, const Packet *reply);

/* The oldest packet, which the caller sends and releases, or NULL. */
Packet *outbox_take(Outbox *outbox);
