#include "server/actor.h"

#include "server/wire/replies.h"

Stage stage_create(double fps) {
    BmlRig *rig = bml_rig_create_human();
    return (Stage){rig, frame_encoder_create(rig), reply_rig(rig), fps};
}

void stage_clear(Stage *stage) {
    packet_release(stage->rig_reply);
    frame_encoder_destroy(stage->encoder);
    bml_rig_destroy(stage->rig);
}

void actor_init(Actor *actor, const Stage *stage, BmlOptions options) {
    *actor = (Actor){.stage = stage, .character = bml_character_create(stage->rig, options)};
    actor->pose.weights = memory_allocate((size_t)bml_rig_weight_count(stage->rig) * sizeof(float));
    LIST_INIT(&actor->clients);
}

void actor_clear(Actor *actor) {
    bml_character_destroy(actor->character);
    free(actor->pose.weights);
}

void actor_join(Actor *actor, Client *client) {
    client->number = ++actor->last_client_number;
    LIST_INSERT_HEAD(&actor->clients, client, link);
}

void actor_leave(Client *client) {
    LIST_REMOVE(client, link);
}

/* ---- Progress and frames ---- */

/* These two take over the caller's reference. */
static void reply(Client *client, Packet *packet) {
    client->deliver(client, packet, DELIVER_REPLY);
    packet_release(packet);
}

static void announce(Actor *actor, uint64_t sender, Packet *packet) {
    Client *client = NULL;
    LIST_FOREACH(client, &actor->clients, link) {
        if (client->number == sender || client->events) {
            client->deliver(client, packet, DELIVER_REPLY);
        }
    }
    packet_release(packet);
}

static void advance_character(Actor *actor, BmlTime time) {
    BmlProgress progress;
    while (bml_character_advance(actor->character, time, &progress)) {
        announce(actor, progress.sender, reply_progress(&progress));
    }
}

/* Frame k of any subscriber is at k / fps, so errors never add up. */
static BmlTime frame_time(int64_t frame, double fps) {
    return time_from_seconds((double)frame / fps);
}

/* The first frame at or after `time`. */
static int64_t frame_from(BmlTime time, double fps) {
    int64_t frame = (int64_t)(time_to_seconds(time) * fps);
    return frame + (frame_time(frame, fps) < time);
}

static BmlTime deadline_of(const Client *client) {
    return client && client->fps > 0 ? frame_time(client->next_frame, client->fps) : BML_NEVER;
}

static const Client *most_urgent(const Actor *actor) {
    const Client *urgent = NULL;
    const Client *client = NULL;
    LIST_FOREACH(client, &actor->clients, link) {
        urgent = deadline_of(client) < deadline_of(urgent) ? client : urgent;
    }
    return urgent;
}

static void send_frame(Actor *actor, int64_t frame, double fps) {
    BmlTime time = frame_time(frame, fps);
    advance_character(actor, time);
    bml_character_sample(actor->character, time, &actor->pose);
    Packet *packet = frame_encode(actor->stage->encoder, frame, time, &actor->pose);
    Client *client = NULL;
    LIST_FOREACH(client, &actor->clients, link) {
        if (client->fps == fps && client->next_frame == frame) {
            client->deliver(client, packet, DELIVER_FRAME);
            client->next_frame++;
        }
    }
    packet_release(packet);
}

/* Rates are served in order of time, since the character cannot go back. */
static void send_frames_before(Actor *actor, BmlTime limit) {
    Client *client = NULL;
    LIST_FOREACH(client, &actor->clients, link) {
        if (deadline_of(client) < limit) {
            client->next_frame = frame_from(limit, client->fps) - 1;
        }
    }
    for (const Client *next = most_urgent(actor); deadline_of(next) < limit;
         next = most_urgent(actor)) {
        send_frame(actor, next->next_frame, next->fps);
    }
}

void actor_advance(Actor *actor, BmlTime now) {
    send_frames_before(actor, now + 1);
    advance_character(actor, now);
}

BmlTime actor_next_deadline(const Actor *actor) {
    return earlier(deadline_of(most_urgent(actor)), bml_character_next_event(actor->character));
}

/* ---- Messages ---- */

static Issues issues_of(const BmlMessage *message) {
    return (Issues){message->report.issues.items, message->report.issues.count};
}

static bool refuse(Client *client, const BmlMessage *message, BmlIssue issue) {
    reply(client, reply_error(message->id, (Issues){&issue, 1}));
    return false;
}

static bool perform(Actor *actor, Client *client, const BmlMessage *message) {
    BmlReceipt receipt = bml_character_perform(actor->character, message, client->number);
    if (receipt.outcome == BML_NO_SUCH_BLOCK) {
        return refuse(client, message, NO_SUCH_BLOCK);
    }
    if (receipt.outcome == BML_ACCEPTED) {
        Packet *accepted = reply_accepted(receipt, issues_of(message));
        if (client->number == 0) {
            reply(client, packet_retain(accepted));
        }
        announce(actor, client->number, accepted);
    }
    return true;
}

static bool subscribe(Actor *actor, Client *client, const BmlMessage *message, BmlTime now) {
    if (client->number == 0) {
        return refuse(client, message,
                      (BmlIssue){"/type", "subscriptions need a WebSocket connection"});
    }
    const Subscription *subscription = &message->subscription;
    if (message->kind == MESSAGE_UNSUBSCRIBE) {
        client->fps = 0;
        client->events = false;
        return true;
    }
    /* 29.97 is not exact as a float, and the error would add up over days of frames. */
    double asked = round(subscription->fps.value * 1e3) / 1e3;
    client->fps = subscription->fps.given ? asked : actor->stage->fps;
    client->events = subscription->events;
    client->next_frame = frame_from(now, client->fps);
    reply(client, packet_retain(actor->stage->rig_reply));
    return true;
}

/* A frame that is due at this very instant waits, so that it comes after the reply. */
static void catch_up(Actor *actor, BmlTime now) {
    send_frames_before(actor, now);
    advance_character(actor, now);
}

bool actor_receive(Actor *actor, Client *client, const BmlMessage *message, BmlTime now) {
    catch_up(actor, now);
    Issues issues = issues_of(message);
    if (message->kind == MESSAGE_INVALID) {
        reply(client, reply_error(message->id, issues));
        return false;
    }
    if (message->kind != MESSAGE_BEHAVIOURS && issues.count > 0) {
        reply(client, reply_warning(message->id, issues));
    }
    bool is_for_character = message->kind == MESSAGE_BEHAVIOURS || message->kind == MESSAGE_STOP;
    bool done =
        is_for_character ? perform(actor, client, message) : subscribe(actor, client, message, now);
    advance_character(actor, now);
    return done;
}

void actor_stop(Actor *actor, BmlTime now) {
    catch_up(actor, now);
    bml_character_perform(actor->character, &(BmlMessage){.kind = MESSAGE_STOP}, 0);
    advance_character(actor, now);
}
