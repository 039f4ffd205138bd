/* What an actor does with each kind of message. */
#include "base/json/syntax.h"
#include "base/vocabulary.h"
#include "realizer/character.h"
#include "server/engine/instance.h"
#include "server/wire/feedback.h"

typedef struct {
    Instance *instance;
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
    const Quotas *quotas = request.instance->engine->quotas;
    BmlQueue queue = block->composition == COMPOSITION_REPLACE
                         ? (BmlQueue){0}
                         : bml_character_queue(request.instance->character);
    BmlTime end = block->start + (time_is_known(block->script->length) ? block->script->length : 0);
    if ((int64_t)queue.blocks >= quotas->limits.of[LIMIT_QUEUE]) {
        return LIMIT_QUEUE;
    }
    if (end - request.now > quotas->limits.of[LIMIT_HORIZON] * BML_SECOND) {
        return LIMIT_HORIZON;
    }
    return quotas_has_room(quotas, queue.bytes, block->bytes) ? LIMIT_NONE : LIMIT_MEMORY_BYTES;
}

static void refuse_for(Request request, Limit limit) {
    report_add(message_refuse(request.message), NULL, "%s",
               quotas_refuse(request.instance->engine->quotas, limit, request.instance->name).text);
}

static void perform(Request request) {
    Instance *instance = request.instance;
    Client *client = request.client;
    BmlMessage *message = request.message;
    Timeline *timeline = character_timeline(instance->character);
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
    instance->has_changed |= message->script->outlasts_its_end;
    instance_set_talking(instance, instance->is_talker || block->is_unheard);
    Packet *accepted = reply_accepted(
        (BmlReceipt){BML_ACCEPTED, block->id, block->start, block->end}, issues_of(message));
    if (client->number == 0) {
        client->deliver(client, accepted, DELIVER_REPLY);
    }
    Packet *prediction = block->wants_xml ? feedback_prediction(block) : NULL;
    if (prediction) {
        warn_in_xml(request, FAULT_OTHER);
    }
    subscribers_announce(&instance->subscribers, client->number, accepted, prediction);
    packet_release(prediction);
    packet_release(accepted);
}

static void hand_over(Request request) {
    BmlCharacter *character = request.instance->character;
    if (bml_character_perform(character, request.message, 0).outcome == BML_REFUSED) {
        size_t count = 0;
        const BmlIssue *issues = bml_character_issues(character, &count);
        message_refuse(request.message);
        message_add_issues(request.message, issues, count, true);
    }
}

static void add_chunk(Request request) {
    const size_t most_growth = 2; /* of audio, from 8 bits to 16 */
    size_t held = bml_character_queue(request.instance->character).bytes;
    if (quotas_has_room(request.instance->engine->quotas, held,
                        most_growth * chunk_bytes(&request.message->chunk)) ||
        chunk_bytes(&request.message->chunk) == 0) {
        hand_over(request);
    } else {
        refuse_for(request, LIMIT_MEMORY_BYTES);
    }
}

static void place_target(Request request) {
    hand_over(request);
    request.instance->has_changed |= bml_message_is_valid(request.message);
}

static void stop(Request request) {
    BmlCharacter *character = request.instance->character;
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

static void refuse_face(const Catalog *catalog, BmlMessage *message) {
    Nearest nearest = {.token = token_of(message->face)};
    ARRAY_FOREACH(face_entry, catalog->faces) {
        nearest_offer(&nearest, face_entry->name);
    }
    report_add(message_refuse(message), PATH_KEY(NULL, "face"),
               "no face named \"%s\" is built in or was given with --face; the nearest is \"%s\"",
               excerpt(message->face).text, nearest.name);
}

static void subscribe(Request request) {
    Instance *instance = request.instance;
    Client *client = request.client;
    const char *face = request.message->face;
    const FaceEntry *face_entry = face ? catalog_find_face(instance->engine->catalog, face) : NULL;
    if (!has_joined(request)) {
        return;
    }
    if (face && !face_entry) {
        refuse_face(instance->engine->catalog, request.message);
        return;
    }
    const Subscription *asked = &request.message->subscription;
    /* 29.97 is not exact as a float, and the error would add up over days of frames. */
    double fps =
        asked->fps.given ? round(asked->fps.value * 1e3) / 1e3 : instance->engine->setup->fps;
    Feed feed = {fps, face_entry,
                 asked->format == FORMAT_BINARY && !face_entry && !client->is_file};
    subscribers_subscribe(&instance->subscribers, client, feed,
                          asked->will_acknowledge && !client->is_file, request.now);
    client->events = asked->events;
    client->audio = asked->audio;
    client->deliver(client, face_entry ? face_entry->rig_reply : instance->avatar_entry->rig_reply,
                    DELIVER_REPLY);
}

static void unsubscribe(Request request) {
    if (has_joined(request)) {
        subscribers_subscribe(&request.instance->subscribers, request.client, (Feed){0}, false,
                              request.now);
        request.client->events = request.client->audio = false;
    }
}

static void acknowledge(Request request) {
    if (has_joined(request)) {
        subscribers_acknowledge(&request.instance->subscribers, request.client,
                                request.message->frame, request.now);
    }
}

static void wear(Request request) {
    Instance *instance = request.instance;
    const char *name = request.message->name;
    const AvatarEntry *avatar_entry = catalog_find(instance->engine->catalog, name);
    if (!avatar_entry) {
        Nearest nearest = {.token = token_of(name)};
        ARRAY_FOREACH(other, instance->engine->catalog->avatars) {
            nearest_offer(&nearest, other->name);
        }
        report_add(message_refuse(request.message), PATH_KEY(NULL, "name"),
                   "no avatar named \"%s\" was given with --avatar; the nearest is \"%s\"",
                   excerpt(name).text, nearest.name);
        return;
    }
    if (avatar_entry != instance->avatar_entry) {
        instance_renew(instance, avatar_entry, request.client, request.now);
    }
    request.client->deliver(request.client, avatar_entry->rig_reply, DELIVER_REPLY);
}

static void list(Request request) {
    const Engine *engine = request.instance->engine;
    Names avatars = {0};
    Names faces = {0};
    ListedCharacters characters = {0};
    ARRAY_FOREACH(avatar_entry, engine->catalog->avatars) {
        ARRAY_PUSH(avatars, avatar_entry->name);
    }
    ARRAY_FOREACH(face_entry, engine->catalog->faces) {
        ARRAY_PUSH(faces, face_entry->name);
    }
    const Instance *other = NULL;
    TAILQ_FOREACH(other, &engine->instances, link) {
        if (text_is_utf8(other->name)) { /* a path may hold any bytes, and JSON may not */
            ARRAY_PUSH(characters, (ListedCharacter){other->name, other->avatar_entry->name});
        }
    }
    Names gestures = lexicon_names(engine->gestures);
    reply(request.client,
          reply_list(request.message->id, &avatars, &faces, &gestures, &characters));
    free(gestures.items);
    free(avatars.items);
    free(faces.items);
    free(characters.items);
}

static void ping(Request request) {
    reply(request.client, reply_pong(request.message->id, request.now));
}

bool instance_receive(Instance *instance, Client *client, BmlMessage *message, BmlTime now) {
    static void (*const handlers[MESSAGE_KIND_COUNT])(Request) = {
        [MESSAGE_BEHAVIOURS] = perform,  [MESSAGE_STOP] = stop,
        [MESSAGE_SUBSCRIBE] = subscribe, [MESSAGE_UNSUBSCRIBE] = unsubscribe,
        [MESSAGE_ACK] = acknowledge,     [MESSAGE_AVATAR] = wear,
        [MESSAGE_LIST] = list,           [MESSAGE_PING] = ping,
        [MESSAGE_CHUNK] = add_chunk,     [MESSAGE_TARGET] = place_target,
    };
    Request request = {instance, client, message, now};
    instance_catch_up(instance, now);
    if (bml_message_is_valid(message)) {
        if (message->kind != MESSAGE_BEHAVIOURS && issues_of(message).count > 0) {
            reply(client, reply_warning(message->id, issues_of(message)));
        }
        /* A request has one reply, and for a block that is `accepted`. */
        instance->interrupter =
            client->number != 0 || message->kind == MESSAGE_STOP ? client : NULL;
        handlers[message->kind](request);
        instance_catch_up(instance, now);
        instance->interrupter = NULL;
    }
    if (!bml_message_is_valid(message) && wants_xml(request)) {
        warn_in_xml(request, message->id ? FAULT_OTHER : FAULT_PARSING);
    } else if (!bml_message_is_valid(message)) {
        reply(client, reply_error(message->id, issues_of(message)));
    }
    return bml_message_is_valid(message);
}

bool instance_voice(Instance *instance, BmlMessage *message, BmlTime now) {
    instance_catch_up(instance, now);
    Timeline *timeline = character_timeline(instance->character);
    Awaited awaited = timeline_find_awaited(timeline, message->ticket, (BlockName){0});
    if (awaited.block && bml_message_is_valid(message)) {
        add_chunk((Request){instance, NULL, message, now});
    }
    if (awaited.block && !bml_message_is_valid(message)) {
        timeline_abandon(timeline, now, awaited.block, issues_of(message).items->message);
    }
    instance_catch_up(instance, now);
    return bml_message_is_valid(message);
}
