#include "server/actor.h"

#include "bml/json/fields/spelling.h"
#include "bml/json/syntax.h"
#include "server/wire/replies.h"

static void dress(Actor *actor, const Costume *costume) {
    const BmlRig *rig = bml_avatar_rig(costume->avatar);
    actor->costume = costume;
    actor->character = bml_character_create(rig, actor->options);
    ARRAY_FOREACH(mask, actor->stage->wardrobe->masks) {
        bml_character_add_face(actor->character, mask->face);
    }
    actor->pose.weights = memory_allocate((size_t)bml_rig_weight_count(rig) * sizeof(float));
}

void actor_init(Actor *actor, Stage *stage, const char *name, BmlOptions options) {
    *actor = (Actor){.stage = stage, .name = name, .options = options};
    const Costume *namesake = wardrobe_find(stage->wardrobe, name);
    dress(actor, namesake ? namesake : stage->wardrobe->costumes.items);
    LIST_INIT(&actor->clients);
    ARRAY_PUSH(stage->actors, actor);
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

static Packet *draw(Actor *actor, const Mask *mask, int64_t frame, BmlTime time) {
    if (mask) {
        BmlLayer layers[BML_MAX_LAYERS];
        int number = (int)(mask - actor->stage->wardrobe->masks.items);
        bml_character_sample_face(actor->character, number, time, layers);
        return layers_encode(mask->encoder, frame, time, layers);
    }
    bml_character_sample(actor->character, time, &actor->pose);
    return frame_encode(actor->costume->encoder, frame, time, &actor->pose);
}

static void send_frame(Actor *actor, int64_t frame, double fps, const Mask *mask) {
    BmlTime time = frame_time(frame, fps);
    advance_character(actor, time);
    Packet *packet = draw(actor, mask, frame, time);
    Client *client = NULL;
    LIST_FOREACH(client, &actor->clients, link) {
        if (client->fps == fps && client->next_frame == frame && client->mask == mask) {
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
        send_frame(actor, next->next_frame, next->fps, next->mask);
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

/* Makes the message an invalid one, and returns the report that is to say why. */
static Report *refuse(BmlMessage *message) {
    message->kind = MESSAGE_INVALID;
    report_clear(&message->report);
    return &message->report;
}

static void perform(Actor *actor, Client *client, BmlMessage *message, BmlTime now) {
    (void)now;
    BmlReceipt receipt = bml_character_perform(actor->character, message, client->number);
    if (receipt.outcome == BML_NO_SUCH_BLOCK) {
        report_add(refuse(message), PATH_KEY(NULL, "id"), "no running or queued block has this id");
    }
    if (receipt.outcome == BML_ACCEPTED) {
        Packet *accepted = reply_accepted(receipt, issues_of(message));
        if (client->number == 0) {
            reply(client, packet_retain(accepted));
        }
        announce(actor, client->number, accepted);
    }
}

static void refuse_face(const Wardrobe *wardrobe, BmlMessage *message) {
    Nearest nearest = {.token = token_of(message->face)};
    ARRAY_FOREACH(mask, wardrobe->masks) {
        nearest_offer(&nearest, mask->name);
    }
    report_add(refuse(message), PATH_KEY(NULL, "face"),
               "no face named \"%s\" is built in or was given with --face; the nearest is \"%s\"",
               excerpt(message->face).text, nearest.name);
}

static void subscribe(Actor *actor, Client *client, BmlMessage *message, BmlTime now) {
    if (client->number == 0) {
        report_add(refuse(message), PATH_KEY(NULL, "type"),
                   "subscriptions need a WebSocket connection");
        return;
    }
    const Subscription *subscription = &message->subscription;
    if (message->kind == MESSAGE_UNSUBSCRIBE) {
        client->fps = 0;
        client->events = false;
        return;
    }
    const Wardrobe *wardrobe = actor->stage->wardrobe;
    const Mask *mask = message->face ? wardrobe_find_face(wardrobe, message->face) : NULL;
    if (message->face && !mask) {
        refuse_face(wardrobe, message);
        return;
    }
    /* 29.97 is not exact as a float, and the error would add up over days of frames. */
    double asked = round(subscription->fps.value * 1e3) / 1e3;
    client->fps = subscription->fps.given ? asked : actor->stage->fps;
    client->events = subscription->events;
    client->mask = mask;
    client->next_frame = frame_from(now, client->fps);
    reply(client, packet_retain(mask ? mask->rig_reply : actor->costume->rig_reply));
}

/* Planned moves fit one body only, so the character starts afresh in the new one. */
static void change_costume(Actor *actor, const Client *sender, const Costume *costume,
                           BmlTime now) {
    actor_stop(actor, now);
    actor_clear(actor);
    dress(actor, costume);
    Client *client = NULL;
    LIST_FOREACH(client, &actor->clients, link) {
        if (client->fps > 0 && !client->mask && client != sender) {
            reply(client, packet_retain(costume->rig_reply));
        }
    }
}

static void wear(Actor *actor, Client *client, BmlMessage *message, BmlTime now) {
    const Costume *costume = wardrobe_find(actor->stage->wardrobe, message->avatar);
    if (!costume) {
        Nearest nearest = {.token = token_of(message->avatar)};
        ARRAY_FOREACH(other, actor->stage->wardrobe->costumes) {
            nearest_offer(&nearest, other->name);
        }
        report_add(refuse(message), PATH_KEY(NULL, "name"),
                   "no avatar named \"%s\" was given with --avatar; the nearest is \"%s\"",
                   excerpt(message->avatar).text, nearest.name);
        return;
    }
    if (costume != actor->costume) {
        change_costume(actor, client, costume, now);
    }
    reply(client, packet_retain(costume->rig_reply));
}

static void list(Actor *actor, Client *client, BmlMessage *message, BmlTime now) {
    (void)now;
    Names avatars = {0};
    Names faces = {0};
    Castings characters = {0};
    ARRAY_FOREACH(costume, actor->stage->wardrobe->costumes) {
        ARRAY_PUSH(avatars, costume->name);
    }
    ARRAY_FOREACH(mask, actor->stage->wardrobe->masks) {
        ARRAY_PUSH(faces, mask->name);
    }
    ARRAY_FOREACH(other, actor->stage->actors) {
        if (text_is_utf8((*other)->name)) { /* a path may hold any bytes, and JSON may not */
            ARRAY_PUSH(characters, (Casting){(*other)->name, (*other)->costume->name});
        }
    }
    reply(client, reply_cast(message->id, &avatars, &faces, &characters));
    free(avatars.items);
    free(faces.items);
    free(characters.items);
}

/* A frame that is due at this very instant waits, so that it comes after the reply. */
static void catch_up(Actor *actor, BmlTime now) {
    send_frames_before(actor, now);
    advance_character(actor, now);
}

bool actor_receive(Actor *actor, Client *client, BmlMessage *message, BmlTime now) {
    static void (*const handlers[MESSAGE_KIND_COUNT])(Actor *, Client *, BmlMessage *, BmlTime) = {
        [MESSAGE_BEHAVIOURS] = perform,  [MESSAGE_STOP] = perform,
        [MESSAGE_SUBSCRIBE] = subscribe, [MESSAGE_UNSUBSCRIBE] = subscribe,
        [MESSAGE_AVATAR] = wear,         [MESSAGE_LIST] = list,
    };
    catch_up(actor, now);
    if (bml_message_is_valid(message)) {
        if (message->kind != MESSAGE_BEHAVIOURS && issues_of(message).count > 0) {
            reply(client, reply_warning(message->id, issues_of(message)));
        }
        handlers[message->kind](actor, client, message, now);
        advance_character(actor, now);
    }
    if (!bml_message_is_valid(message)) {
        reply(client, reply_error(message->id, issues_of(message)));
    }
    return bml_message_is_valid(message);
}

void actor_stop(Actor *actor, BmlTime now) {
    catch_up(actor, now);
    bml_character_perform(actor->character, &(BmlMessage){.kind = MESSAGE_STOP}, 0);
    advance_character(actor, now);
}
