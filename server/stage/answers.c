/* What an actor does with each kind of message. */
#include "bml/json/fields/spelling.h"
#include "bml/json/syntax.h"
#include "server/stage/actor.h"
#include "server/wire/replies.h"

typedef struct {
    Actor *actor;
    Client *client;
    BmlMessage *message;
    BmlTime now;
} Request;

/* Takes over the caller's reference. */
static void reply(Client *client, Packet *packet) {
    client->deliver(client, packet, DELIVER_REPLY);
    packet_release(packet);
}

static Issues issues_of(const BmlMessage *message) {
    return (Issues){message->report.issues.items, message->report.issues.count};
}

/* The limit that the block would pass, or LIMIT_NONE. A REPLACE makes its own room, so a character
 * whose queue is full can still be told to do something else. */
static Limit limit_passed(Request request) {
    const Steward *steward = request.actor->stage->steward;
    const Script *script = request.message->script;
    Composition composition = request.message->composition;
    BmlQueue queue = composition == COMPOSITION_REPLACE
                         ? (BmlQueue){0}
                         : bml_character_queue(request.actor->character);
    BmlTime wait = composition == COMPOSITION_APPEND ? later(queue.end - request.now, 0) : 0;
    if ((int64_t)queue.blocks >= steward->limits.of[LIMIT_QUEUE]) {
        return LIMIT_QUEUE;
    }
    if (wait + script->length > steward->limits.of[LIMIT_HORIZON] * BML_SECOND) {
        return LIMIT_HORIZON;
    }
    return steward_has_room(steward, queue.bytes, script->bytes) ? LIMIT_NONE : LIMIT_MEMORY_BYTES;
}

static void perform(Request request) {
    Actor *actor = request.actor;
    Client *client = request.client;
    Limit limit = limit_passed(request);
    if (limit != LIMIT_NONE) {
        report_add(message_refuse(request.message), NULL, "%s",
                   steward_refuse(actor->stage->steward, limit, actor->name).text);
        return;
    }
    BmlReceipt receipt = bml_character_perform(actor->character, request.message, client->number);
    actor->has_changed |= request.message->script->outlasts_its_end;
    Packet *accepted = reply_accepted(receipt, issues_of(request.message));
    if (client->number == 0) {
        client->deliver(client, accepted, DELIVER_REPLY);
    }
    audience_announce(&actor->audience, client->number, accepted);
    packet_release(accepted);
}

static void stop(Request request) {
    BmlCharacter *character = request.actor->character;
    if (bml_character_perform(character, request.message, 0).outcome == BML_NO_SUCH_BLOCK) {
        report_add(message_refuse(request.message), PATH_KEY(NULL, "id"),
                   "no running or queued block has this id");
    }
}

/* If not, the message is refused. */
static bool has_joined(Request request) {
    if (request.client->number == 0) {
        report_add(message_refuse(request.message), PATH_KEY(NULL, "type"),
                   "subscriptions need a WebSocket connection");
    }
    return request.client->number != 0;
}

static void refuse_face(const Wardrobe *wardrobe, BmlMessage *message) {
    Nearest nearest = {.token = token_of(message->face)};
    ARRAY_FOREACH(guise, wardrobe->guises) {
        nearest_offer(&nearest, guise->name);
    }
    report_add(message_refuse(message), PATH_KEY(NULL, "face"),
               "no face named \"%s\" is built in or was given with --face; the nearest is \"%s\"",
               excerpt(message->face).text, nearest.name);
}

static void subscribe(Request request) {
    Actor *actor = request.actor;
    Client *client = request.client;
    const char *face = request.message->face;
    const Guise *guise = face ? wardrobe_find_face(actor->stage->wardrobe, face) : NULL;
    if (!has_joined(request)) {
        return;
    }
    if (face && !guise) {
        refuse_face(actor->stage->wardrobe, request.message);
        return;
    }
    const Subscription *asked = &request.message->subscription;
    /* 29.97 is not exact as a float, and the error would add up over days of frames. */
    double fps = asked->fps.given ? round(asked->fps.value * 1e3) / 1e3 : actor->stage->fps;
    Feed feed = {fps, guise, asked->format == FORMAT_BINARY && !guise && !client->is_file};
    audience_subscribe(&actor->audience, client, feed, asked->will_acknowledge && !client->is_file,
                       request.now);
    client->events = asked->events;
    client->deliver(client, guise ? guise->rig_reply : actor->costume->rig_reply, DELIVER_REPLY);
}

static void unsubscribe(Request request) {
    if (has_joined(request)) {
        audience_subscribe(&request.actor->audience, request.client, (Feed){0}, false, request.now);
        request.client->events = false;
    }
}

static void acknowledge(Request request) {
    if (has_joined(request)) {
        audience_acknowledge(&request.actor->audience, request.client, request.message->frame,
                             request.now);
    }
}

static void wear(Request request) {
    Actor *actor = request.actor;
    const char *name = request.message->avatar;
    const Costume *costume = wardrobe_find(actor->stage->wardrobe, name);
    if (!costume) {
        Nearest nearest = {.token = token_of(name)};
        ARRAY_FOREACH(other, actor->stage->wardrobe->costumes) {
            nearest_offer(&nearest, other->name);
        }
        report_add(message_refuse(request.message), PATH_KEY(NULL, "name"),
                   "no avatar named \"%s\" was given with --avatar; the nearest is \"%s\"",
                   excerpt(name).text, nearest.name);
        return;
    }
    if (costume != actor->costume) {
        actor_renew(actor, costume, request.client, request.now);
    }
    request.client->deliver(request.client, costume->rig_reply, DELIVER_REPLY);
}

static void list(Request request) {
    const Stage *stage = request.actor->stage;
    Names avatars = {0};
    Names faces = {0};
    Castings characters = {0};
    ARRAY_FOREACH(costume, stage->wardrobe->costumes) {
        ARRAY_PUSH(avatars, costume->name);
    }
    ARRAY_FOREACH(guise, stage->wardrobe->guises) {
        ARRAY_PUSH(faces, guise->name);
    }
    const Actor *other = NULL;
    TAILQ_FOREACH(other, &stage->actors, link) {
        if (text_is_utf8(other->name)) { /* a path may hold any bytes, and JSON may not */
            ARRAY_PUSH(characters, (Casting){other->name, other->costume->name});
        }
    }
    reply(request.client, reply_cast(request.message->id, &avatars, &faces, &characters));
    free(avatars.items);
    free(faces.items);
    free(characters.items);
}

static void ping(Request request) {
    reply(request.client, reply_pong(request.message->id, request.now));
}

bool actor_receive(Actor *actor, Client *client, BmlMessage *message, BmlTime now) {
    static void (*const handlers[MESSAGE_KIND_COUNT])(Request) = {
        [MESSAGE_BEHAVIOURS] = perform,  [MESSAGE_STOP] = stop,
        [MESSAGE_SUBSCRIBE] = subscribe, [MESSAGE_UNSUBSCRIBE] = unsubscribe,
        [MESSAGE_ACK] = acknowledge,     [MESSAGE_AVATAR] = wear,
        [MESSAGE_LIST] = list,           [MESSAGE_PING] = ping,
    };
    actor_catch_up(actor, now);
    if (bml_message_is_valid(message)) {
        if (message->kind != MESSAGE_BEHAVIOURS && issues_of(message).count > 0) {
            reply(client, reply_warning(message->id, issues_of(message)));
        }
        handlers[message->kind]((Request){actor, client, message, now});
        actor_catch_up(actor, now);
    }
    if (!bml_message_is_valid(message)) {
        reply(client, reply_error(message->id, issues_of(message)));
    }
    return bml_message_is_valid(message);
}
