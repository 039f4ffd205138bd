/* What is waiting to go to one client, in order. Replies all wait. Frames wait through a hiccup,
 * but a reader that has fallen behind has only the newest. */
#pragma once

#include "server/engine/subscribers.h"

enum { MOST_WAITING_FRAMES = 4 };

typedef struct Parcel {
    Packet *packet;
    bool is_frame;
    TAILQ_ENTRY(Parcel) link;
} Parcel;

typedef struct {
    Quotas *quotas;
    TAILQ_HEAD(, Parcel) parcels;
    size_t reply_bytes;
    Parcel frames[MOST_WAITING_FRAMES]; /* a ring */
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
Limit outbox_limit_passed(const Outbox *outbox, const Packet *reply);

/* The oldest packet, which the caller sends and releases, or NULL. */
Packet *outbox_take(Outbox *outbox);
