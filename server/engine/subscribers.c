#include "server/engine/subscribers.h"

#include "base/clock.h"

#include <assert.h>
#include <string.h>

/* Frames up to this late are still sent, since a client's jitter buffer can use them. */
static const BmlTime max_lateness = MILLISECONDS(50);

/* How far frames may run ahead of their acknowledgements. */
static const double window_seconds = 1;
enum { MIN_WINDOW_FRAMES = 2 };

/* Audio goes on for this long after frames have paused, since no later slice makes up for one. */
static const BmlTime audio_overrun = MILLISECONDS(3500);

/* Frame k is at k / fps, so rounding errors do not accumulate. */
static BmlTime frame_time(int64_t frame, double fps) {
    return time_from_seconds((double)frame / fps);
}

/* The first frame at or after `time`. */
static int64_t frame_from(BmlTime time, double fps) {
    int64_t frame = (int64_t)(time_to_seconds(time) * fps);
    return frame + (frame_time(frame, fps) < time);
}

void subscribers_add(Subscribers *subscribers, Client *client) {
    assert(client->number == 0 && (client->deliver || client->on_frame));
    client->number = ++subscribers->last_number;
    client->due = BML_NEVER;
    LIST_INSERT_HEAD(&subscribers->clients, client, link);
}

void subscribers_remove(Subscribers *subscribers, Client *client) {
    subscribers_set_frames(subscribers, client, (FrameSettings){0}, false, 0);
    LIST_REMOVE(client, link);
}

static void set_next_frame(Subscribers *subscribers, Client *client, int64_t frame) {
    client->next_frame = frame;
    client->due = frame_time(frame, client->frames.fps);
    subscribers->due = earlier(subscribers->due, client->due);
}

static void skip_to(Subscribers *subscribers, Client *client, BmlTime time) {
    int64_t frame = later(frame_from(time, client->frames.fps), client->next_frame);
    metric_add(METRIC_FRAMES_SKIPPED, frame - client->next_frame);
    set_next_frame(subscribers, client, frame);
}

void subscribers_set_frames(Subscribers *subscribers, Client *client, FrameSettings frames,
                            bool will_acknowledge, BmlTime now) {
    assert(client->number != 0 && frames.fps >= 0);
    metric_add(METRIC_SUBSCRIBERS, (frames.fps > 0) - (client->frames.fps > 0));
    client->frames = frames;
    client->due = BML_NEVER;
    if (frames.fps > 0) {
        set_next_frame(subscribers, client, frame_from(now, frames.fps));
        client->gap = 0;
        client->acknowledged = will_acknowledge ? client->next_frame - 1 : INT64_MAX;
    }
}

/* Whether frames must pause for an `ack`. When they do, the last frame sent is far enough past the
 * last `ack` for the client to acknowledge it, so neither side needs a timer to resume. */
static bool must_wait(const Client *client) {
    int64_t window = later((int64_t)(window_seconds * client->frames.fps), MIN_WINDOW_FRAMES);
    int64_t unsent = client->acknowledged < client->gap_end ? client->gap : 0;
    return client->next_frame - 1 - unsent - window >= client->acknowledged;
}

void subscribers_acknowledge(Subscribers *subscribers, Client *client, int64_t frame, BmlTime now) {
    if (client->frames.fps == 0 || frame >= client->next_frame) {
        return; /* it belongs to an earlier subscription */
    }
    client->acknowledged = later(client->acknowledged, frame);
    if (client->due == BML_NEVER && !must_wait(client)) {
        int64_t paused_at = client->next_frame;
        skip_to(subscribers, client, now);
        client->gap_end = client->next_frame;
        client->gap = client->next_frame - paused_at;
    }
}

static int compare_due_frames(const void *first, const void *second) {
    const DueFrame *a = first;
    const DueFrame *b = second;
    const FrameSettings *p = &a->client->frames;
    const FrameSettings *q = &b->client->frames;
    const int orders[] = {COMPARE(a->time, b->time), COMPARE(a->frame, b->frame),
                          COMPARE((uintptr_t)p->face, (uintptr_t)q->face),
                          COMPARE(p->is_binary, q->is_binary),
                          COMPARE(!a->client->on_frame, !b->client->on_frame)};
    size_t i = 0;
    while (i + 1 < COUNT_OF(orders) && orders[i] == 0) {
        i++;
    }
    return orders[i];
}

bool due_frames_share_packet(const DueFrame *a, const DueFrame *b) {
    return compare_due_frames(a, b) == 0;
}

static void take_due_frames(Subscribers *subscribers, Client *client, BmlTime limit,
                            DueFrames *due_frames) {
    double fps = client->frames.fps;
    if (client->due < limit - max_lateness) {
        skip_to(subscribers, client, frame_time(frame_from(limit, fps) - 1, fps));
    }
    while (client->due < limit) {
        ARRAY_PUSH(*due_frames, (DueFrame){client, client->next_frame++, client->due});
        client->due = must_wait(client) ? BML_NEVER : frame_time(client->next_frame, fps);
    }
}

void subscribers_take_due_frames(Subscribers *subscribers, BmlTime limit, DueFrames *due_frames) {
    due_frames->count = 0;
    if (subscribers->due >= limit) {
        return;
    }
    BmlTime due = BML_NEVER;
    Client *client = NULL;
    LIST_FOREACH(client, &subscribers->clients, link) {
        take_due_frames(subscribers, client, limit, due_frames);
        due = earlier(due, client->due);
    }
    subscribers->due = due;
    for (size_t i = 1; i < due_frames->count; i++) {
        if (compare_due_frames(&due_frames->items[i - 1], &due_frames->items[i]) > 0) {
            qsort(due_frames->items, due_frames->count, sizeof(DueFrame), compare_due_frames);
            return;
        }
    }
}

static bool takes_audio(const Client *client, BmlTime time) {
    return client->audio && client->frames.fps > 0 &&
           (client->due != BML_NEVER ||
            time < frame_time(client->next_frame, client->frames.fps) + audio_overrun);
}

void subscribers_send_audio(const Subscribers *subscribers, const BmlSound *sound,
                            uint64_t handle) {
    Packet *packet = NULL;
    Client *client = NULL;
    LIST_FOREACH(client, &subscribers->clients, link) {
        if (client->on_sound) {
            client->on_sound(client, sound);
        }
        if (takes_audio(client, sound->time)) {
            packet = packet ? packet : reply_audio(sound, handle);
            client->deliver(client, packet, DELIVER_REPLY);
        }
    }
    packet_release(packet);
}

Client *subscribers_find(const Subscribers *subscribers, uint64_t number) {
    Client *client = LIST_FIRST(&subscribers->clients);
    while (client && client->number != number) {
        client = LIST_NEXT(client, link);
    }
    return client;
}

void subscribers_broadcast(const Subscribers *subscribers, const Client *sender, Packet *packet) {
    Client *client = NULL;
    LIST_FOREACH(client, &subscribers->clients, link) {
        if (client->events && client != sender) {
            client->deliver(client, packet, DELIVER_REPLY);
        }
    }
}

void client_send_feedback(Client *client, char *lines) {
    char *rest = lines;
    for (const char *line; (line = strsep(&rest, "\n")) && *line;) {
        Packet *packet = packet_of_text(line);
        client->deliver(client, packet, DELIVER_REPLY);
        packet_release(packet);
    }
    free(lines);
}
