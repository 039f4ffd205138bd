#include "server/stage/audience.h"

#include "bml/clock.h"
#include "server/wire/feedback.h"

/* Frames that a hiccup has made this late are still sent. A client's jitter buffer can use them. */
static const BmlTime grace = MILLISECONDS(50);

/* How far frames may run ahead of their acknowledgements. */
static const double window_seconds = 1;
enum { LEAST_WINDOW_FRAMES = 2 };

/* Frame k of any subscriber is at k / fps, so errors never add up. */
static BmlTime frame_time(int64_t frame, double fps) {
    return time_from_seconds((double)frame / fps);
}

/* The first frame at or after `time`. */
static int64_t frame_from(BmlTime time, double fps) {
    int64_t frame = (int64_t)(time_to_seconds(time) * fps);
    return frame + (frame_time(frame, fps) < time);
}

Audience audience_create(Metrics *metrics) {
    return (Audience){metrics, .due = BML_NEVER};
}

void audience_join(Audience *audience, Client *client) {
    client->number = ++audience->last_number;
    client->due = BML_NEVER;
    LIST_INSERT_HEAD(&audience->clients, client, link);
}

void audience_leave(Audience *audience, Client *client) {
    audience_subscribe(audience, client, (Feed){0}, false, 0);
    LIST_REMOVE(client, link);
}

static void expect(Audience *audience, Client *client, int64_t frame) {
    client->next_frame = frame;
    client->due = frame_time(frame, client->feed.fps);
    audience->due = earlier(audience->due, client->due);
}

static void skip_to(Audience *audience, Client *client, BmlTime time) {
    int64_t frame = later(frame_from(time, client->feed.fps), client->next_frame);
    metric_add(audience->metrics, METRIC_FRAMES_SKIPPED, frame - client->next_frame);
    expect(audience, client, frame);
}

void audience_subscribe(Audience *audience, Client *client, Feed feed, bool will_acknowledge,
                        BmlTime now) {
    metric_add(audience->metrics, METRIC_SUBSCRIBERS, (feed.fps > 0) - (client->feed.fps > 0));
    client->feed = feed;
    client->due = BML_NEVER;
    if (feed.fps > 0) {
        expect(audience, client, frame_from(now, feed.fps));
        client->gap = 0;
        client->acknowledged = will_acknowledge ? client->next_frame - 1 : INT64_MAX;
    }
}

/* The last frame that was sent is then far enough past the last that was acknowledged for the
 * client to acknowledge it in turn, so neither side needs a timer to get going again. */
static bool must_wait(const Client *client) {
    int64_t window = later((int64_t)(window_seconds * client->feed.fps), LEAST_WINDOW_FRAMES);
    int64_t unsent = client->acknowledged < client->gap_end ? client->gap : 0;
    return client->next_frame - 1 - unsent - window >= client->acknowledged;
}

void audience_acknowledge(Audience *audience, Client *client, int64_t frame, BmlTime now) {
    if (client->feed.fps == 0 || frame >= client->next_frame) {
        return; /* it is of an earlier subscription */
    }
    client->acknowledged = later(client->acknowledged, frame);
    if (client->due == BML_NEVER && !must_wait(client)) {
        int64_t paused_at = client->next_frame;
        skip_to(audience, client, now);
        client->gap_end = client->next_frame;
        client->gap = client->next_frame - paused_at;
    }
}

static int compare_bookings(const void *first, const void *second) {
    const Booking *a = first;
    const Booking *b = second;
    const Feed *p = &a->client->feed;
    const Feed *q = &b->client->feed;
    const int orders[] = {COMPARE(a->time, b->time), COMPARE(a->frame, b->frame),
                          COMPARE((uintptr_t)p->guise, (uintptr_t)q->guise),
                          COMPARE(p->is_binary, q->is_binary),
                          COMPARE(!a->client->film, !b->client->film)};
    size_t i = 0;
    while (i + 1 < COUNT_OF(orders) && orders[i] == 0) {
        i++;
    }
    return orders[i];
}

bool bookings_share_packet(const Booking *a, const Booking *b) {
    return compare_bookings(a, b) == 0;
}

static void book(Audience *audience, Client *client, BmlTime limit, Bookings *bookings) {
    double fps = client->feed.fps;
    if (client->due < limit - grace) {
        skip_to(audience, client, frame_time(frame_from(limit, fps) - 1, fps));
    }
    while (client->due < limit) {
        ARRAY_PUSH(*bookings, (Booking){client, client->next_frame++, client->due});
        client->due = must_wait(client) ? BML_NEVER : frame_time(client->next_frame, fps);
    }
}

void audience_book(Audience *audience, BmlTime limit, Bookings *bookings) {
    bookings->count = 0;
    if (audience->due >= limit) {
        return;
    }
    BmlTime due = BML_NEVER;
    Client *client = NULL;
    LIST_FOREACH(client, &audience->clients, link) {
        book(audience, client, limit, bookings);
        due = earlier(due, client->due);
    }
    audience->due = due;
    for (size_t i = 1; i < bookings->count; i++) {
        if (compare_bookings(&bookings->items[i - 1], &bookings->items[i]) > 0) {
            qsort(bookings->items, bookings->count, sizeof(Booking), compare_bookings);
            return;
        }
    }
}

void audience_play(const Audience *audience, const BmlSound *sound) {
    Packet *packet = NULL;
    Client *client = NULL;
    LIST_FOREACH(client, &audience->clients, link) {
        if (client->hear) {
            client->hear(client, sound);
        }
        if (client->audio && client->due != BML_NEVER) {
            packet = packet ? packet : reply_audio(sound);
            client->deliver(client, packet, DELIVER_REPLY);
        }
    }
    packet_release(packet);
}

void client_warn_in_xml(Client *client, const char *block, const char *character, Issues issues,
                        Fault usual) {
    for (size_t i = 0; i < issues.count; i++) {
        Packet *packet = feedback_warning(block, character, &issues.items[i], usual);
        client->deliver(client, packet, DELIVER_REPLY);
        packet_release(packet);
    }
}

Client *audience_find(const Audience *audience, uint64_t number) {
    Client *client = LIST_FIRST(&audience->clients);
    while (client && client->number != number) {
        client = LIST_NEXT(client, link);
    }
    return client;
}

void audience_announce(const Audience *audience, uint64_t sender, Packet *packet, Packet *own) {
    Client *client = NULL;
    LIST_FOREACH(client, &audience->clients, link) {
        if (client->number == sender || client->events) {
            client->deliver(client, own && client->number == sender ? own : packet, DELIVER_REPLY);
        }
    }
}
