/* What an actor does with each kind of message. */
#include "bml/json/fields/spelling.h"
#include "bml/json/syntax.h"
#include "realizer/character.h"
#include "server/stage/actor.h"
#include "server/wire/feedback.h"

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

/* A request has room for only one reply, and a file is always JSON. */
static bool wants_xml(Request request) {
    return request.message->is_bml && request.client->number != 0 && !request.client->is_file;
}

static void warn_in_xml(Request request, Fault usual) {
    const BmlMessage *message = request.message;
    client_warn_in_xml(request.client, message->id,
                       message->script ? message->script->character_id : NULL, issues_of(message),
                       usual);
}

/* The limit that the block would pass, or LIMIT_NONE. A REPLACE makes its own room, so a character
 * whose queue is full can still be told to do something else. */
static Limit limit_passed(Request request, const Block *block) {
    const Steward *steward = request.actor->stage->steward;
    BmlQueue queue = block->composition == COMPOSITION_REPLACE
                         ? (BmlQueue){0}
                         : bml_character_queue(request.actor->character);
    BmlTime end = block->start + (time_is_known(block->script->length) ? block->script->length : 0);
    if ((int64_t)queue.blocks >= steward->limits.of[LIMIT_QUEUE]) {
        return LIMIT_QUEUE;
    }
    if (end - request.now > steward->limits.of[LIMIT_HORIZON] * BML_SECOND) {
        return LIMIT_HORIZON;
    }
    return steward_has_room(steward, queue.bytes, block->bytes) ? LIMIT_NONE : LIMIT_MEMORY_BYTES;
}

static void refuse_for(Request request, Limit limit) {
    report_add(message_refuse(request.message), NULL, "%s",
               steward_refuse(request.actor->stage->steward, limit, request.actor->name).text);
}

static void perform(Request request) {
    Actor *actor = request.actor;
    Client *client = request.client;
    BmlMessage *message = request.message;
    Timeline *timeline = character_timeline(actor->character);
    Block *block =
        timeline_propose(timeline, request.now, message, client->number, &message->report);
    if (!block) {
        message->kind = MESSAGE_INVALID;
        return;
    }
    Limit limit = limit_passed(request, block);
    if (limit != LIMIT_NONE) {
        block_destroy(block);
        refuse_for(request, limit);
        return;
    }
    block->wants_xml = wants_xml(request);
    timeline_submit(timeline, request.now, block);
    actor->has_changed |= message->script->outlasts_its_end;
    actor_set_talking(actor, actor->is_talker || block->is_unheard);
    Packet *accepted = reply_accepted(
        (BmlReceipt){BML_ACCEPTED, block->id, block->start, block->end}, issues_of(message));
    if (client->number == 0) {
        client->deliver(client, accepted, DELIVER_REPLY);
    }
    Packet *prediction = block->wants_xml ? feedback_prediction(block) : NULL;
    if (prediction) {
        warn_in_xml(request, FAULT_OTHER);
    }
    audience_announce(&actor->audience, client->number, accepted, prediction);
    packet_release(prediction);
    packet_release(accepted);
}

static void hand_over(Request request) {
    BmlCharacter *character = request.actor->character;
    if (bml_character_perform(character, request.message, 0).outcome == BML_REFUSED) {
        size_t count = 0;
        const BmlIssue *issues = bml_character_issues(character, &count);
        message_refuse(request.message);
        message_add_issues(request.message, issues, count, true);
    }
}

static void add_chunk(Request request) {
    const size_t most_growth = 2; /* of audio, from 8 bits to 16 */
    size_t held = bml_character_queue(request.actor->character).bytes;
    if (steward_has_room(request.actor->stage->steward, held,
                         most_growth * clip_bytes(&request.message->clip)) ||
        clip_bytes(&request.message->clip) == 0) {
        hand_over(request);
    } else {
        refuse_for(request, LIMIT_MEMORY_BYTES);
    }
}

static void place_target(Request request) {
    hand_over(request);
    request.actor->has_changed |= bml_message_is_valid(request.message);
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
    double fps = asked->fps.given ? round(asked->fps.value * 1e3) / 1e3 : actor->stage->setup->fps;
    Feed feed = {fps, guise, asked->format == FORMAT_BINARY && !guise && !client->is_file};
    audience_subscribe(&actor->audience, client, feed, asked->will_acknowledge && !client->is_file,
                       request.now);
    client->events = asked->events;
    client->audio = asked->audio;
    client->deliver(client, guise ? guise->rig_reply : actor->costume->rig_reply, DELIVER_REPLY);
}

static void unsubscribe(Request request) {
    if (has_joined(request)) {
        audience_subscribe(&request.actor->audience, request.client, (Feed){0}, false, request.now);
        request.client->events = request.client->audio = false;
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
    const char *name = request.message->name;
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
    Names gestures = lexicon_names(stage->gestures);
    reply(request.client,
          reply_cast(request.message->id, &avatars, &faces, &gestures, &characters));
    free(gestures.items);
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
        [MESSAGE_CHUNK] = add_chunk,     [MESSAGE_TARGET] = place_target,
    };
    Request request = {actor, client, message, now};
    actor_catch_up(actor, now);
    if (bml_message_is_valid(message)) {
        if (message->kind != MESSAGE_BEHAVIOURS && issues_of(message).count > 0) {
            reply(client, reply_warning(message->id, issues_of(message)));
        }
        /* A request has one reply, and for a block that is `accepted`. */
        actor->interrupter = client->number != 0 || message->kind == MESSAGE_STOP ? client : NULL;
        handlers[message->kind](request);
        actor_catch_up(actor, now);
        actor->interrupter = NULL;
    }
    if (!bml_message_is_valid(message) && wants_xml(request)) {
        warn_in_xml(request, message->id ? FAULT_OTHER : FAULT_PARSING);
    } else if (!bml_message_is_valid(message)) {
        reply(client, reply_error(message->id, issues_of(message)));
    }
    return bml_message_is_valid(message);
}

bool actor_voice(Actor *actor, BmlMessage *message, BmlTime now) {
    actor_catch_up(actor, now);
    Timeline *timeline = character_timeline(actor->character);
    Awaited awaited = timeline_find_awaited(timeline, message->ticket, NULL);
    if (awaited.block && bml_message_is_valid(message)) {
        add_chunk((Request){actor, NULL, message, now});
    }
    if (awaited.block && !bml_message_is_valid(message)) {
        timeline_abandon(timeline, now, awaited.block, issues_of(message).items->message);
    }
    actor_catch_up(actor, now);
    return bml_message_is_valid(message);
}
