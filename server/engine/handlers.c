#include "server/engine/handlers.h"

#include "base/text.h"
#include "base/vocabulary.h"

#include <math.h>
#include <string.h>

/* A request while it is handled. */
typedef struct {
    Instance *instance;
    Client *client;
    Request *request;
    BmlTime now;
    bool is_answered; /* it has had its final reply */
} Handling;

/* Borrows the packet. */
static void send_tagged(Handling *handling, Packet *packet) {
    Packet *tagged = reply_with_tag(packet, handling->request->envelope.tag);
    handling->client->deliver(handling->client, tagged, DELIVER_REPLY);
    packet_release(tagged);
}

/* Sends the final reply, and releases it. */
static void answer(Handling *handling, Packet *packet) {
    send_tagged(handling, packet);
    packet_release(packet);
    handling->is_answered = true;
}

static void answer_in_xml(Handling *handling, char *feedback) {
    client_send_feedback(handling->client, feedback);
    handling->is_answered = true;
}

/* An HTTP request has room for only one reply, and a file always gets JSON. */
static bool wants_xml(const Handling *handling) {
    return handling->request->envelope.is_bml_xml && handling->client->number != 0 &&
           !handling->client->is_file;
}

/* ---- For the character ---- */

/* Adds to the request what the character found. A block that cannot be played keeps its warnings,
 * which say why; any other refusal replaces them. */
static BmlReceipt perform(Handling *handling) {
    Instance *instance = handling->instance;
    Request *request = handling->request;
    *instance->refusal.text = '\0';
    BmlReceipt receipt = bml_character_perform(instance->character, request->message,
                                               sender_of(handling->client, wants_xml(handling)));
    request->is_refused = receipt.outcome == BML_REFUSED || receipt.outcome == BML_NO_SUCH_BLOCK;
    if (request->is_refused && (request->type != REQUEST_BEHAVIOURS || *instance->refusal.text)) {
        report_clear(&request->issues);
    }
    size_t count = 0;
    const BmlIssue *issues = bml_character_issues(instance->character, &count);
    report_copy(&request->issues, issues, count);
    return receipt;
}

static void add_block(Handling *handling) {
    Instance *instance = handling->instance;
    BmlReceipt receipt = perform(handling);
    if (wants_xml(handling) && !*instance->refusal.text) {
        answer_in_xml(handling,
                      bml_feedback_receipt(instance->character, handling->request->message));
    }
    if (receipt.outcome != BML_ACCEPTED) {
        return;
    }
    BmlBlock block = bml_character_block(instance->character);
    instance->has_changed |= block.outlasts_its_end;
    instance_set_talking(instance, true);
    Packet *accepted = reply_accepted(receipt, block, &handling->request->issues);
    subscribers_broadcast(&instance->subscribers, handling->client, accepted);
    if (!handling->is_answered) {
        answer(handling, packet_retain(accepted));
    }
    packet_release(accepted);
}

static void pass_on(Handling *handling) {
    BmlOutcome outcome = perform(handling).outcome;
    handling->instance->has_changed |=
        handling->request->type == REQUEST_TARGET && outcome == BML_DONE;
}

static void change_avatar(Handling *handling) {
    Instance *instance = handling->instance;
    Nearest nearest = {.token = token_of(handling->request->avatar)};
    char *name = memory_checked(strndup(nearest.token.text, nearest.token.length));
    const AvatarEntry *avatar = catalog_find(instance->engine->catalog, name);
    if (!avatar) {
        ARRAY_FOREACH(other, instance->engine->catalog->avatars) {
            nearest_offer(&nearest, other->name);
        }
        request_refuse(handling->request, "name",
                       "no avatar named \"%s\" was given with --avatar; the nearest is \"%s\"",
                       excerpt(name).text, nearest.name);
    } else {
        if (avatar != instance->avatar_entry) {
            instance_renew(instance, avatar, handling->client, handling->now);
        }
        answer(handling, packet_retain(avatar->rig_reply));
    }
    free(name);
}

/* ---- Subscriptions ---- */

/* If not, the request is refused. */
static bool has_joined(Handling *handling) {
    if (handling->client->number == 0) {
        request_refuse(handling->request, "type", "subscriptions need a WebSocket connection");
    }
    return handling->client->number != 0;
}

static void refuse_face(const Catalog *catalog, Request *request) {
    Nearest nearest = {.token = token_of(request->subscription.face)};
    ARRAY_FOREACH(face, catalog->faces) {
        nearest_offer(&nearest, face->name);
    }
    request_refuse(
        request, "face",
        "no face named \"%s\" is built in or was given with --face; the nearest is \"%s\"",
        excerpt(request->subscription.face).text, nearest.name);
}

static void subscribe(Handling *handling) {
    Instance *instance = handling->instance;
    Client *client = handling->client;
    const Subscription *asked = &handling->request->subscription;
    const FaceEntry *face =
        asked->face ? catalog_find_face(instance->engine->catalog, asked->face) : NULL;
    if (!has_joined(handling)) {
        return;
    }
    if (asked->face && !face) {
        refuse_face(instance->engine->catalog, handling->request);
        return;
    }
    /* 29.97 is not exact as a float, and the error would add up over days of frames. */
    double fps =
        asked->fps.given ? round(asked->fps.value * 1e3) / 1e3 : instance->engine->setup->fps;
    Feed feed = {fps, face, asked->encoding == FRAMES_BINARY && !face && !client->is_file};
    subscribers_subscribe(&instance->subscribers, client, feed,
                          asked->will_acknowledge && !client->is_file, handling->now);
    client->events = asked->events;
    client->audio = asked->audio;
    answer(handling, packet_retain(face ? face->rig_reply : instance->avatar_entry->rig_reply));
}

static void unsubscribe(Handling *handling) {
    if (has_joined(handling)) {
        subscribers_subscribe(&handling->instance->subscribers, handling->client, (Feed){0}, false,
                              handling->now);
        handling->client->events = handling->client->audio = false;
    }
}

static void acknowledge(Handling *handling) {
    if (has_joined(handling)) {
        subscribers_acknowledge(&handling->instance->subscribers, handling->client,
                                handling->request->frame, handling->now);
    }
}

/* ---- Questions ---- */

static void list(Handling *handling) {
    const Engine *engine = handling->instance->engine;
    cJSON *reply = reply_begin("cast", handling->request->envelope.id);
    cJSON *names = cJSON_AddArrayToObject(reply, "avatars");
    ARRAY_FOREACH(avatar, engine->catalog->avatars) {
        cJSON_AddItemToArray(names, cJSON_CreateString(avatar->name));
    }
    names = cJSON_AddArrayToObject(reply, "faces");
    ARRAY_FOREACH(face, engine->catalog->faces) {
        cJSON_AddItemToArray(names, cJSON_CreateString(face->name));
    }
    names = cJSON_AddArrayToObject(reply, "gestures");
    for (size_t i = 0; bml_context_gesture_name(engine->context, i); i++) {
        cJSON_AddItemToArray(names,
                             cJSON_CreateString(bml_context_gesture_name(engine->context, i)));
    }
    cJSON *characters = cJSON_AddArrayToObject(reply, "characters");
    const Instance *other = NULL;
    TAILQ_FOREACH(other, &engine->instances, link) {
        if (text_is_utf8(other->name)) { /* a path may hold any bytes, and JSON may not */
            cJSON *character = cJSON_CreateObject();
            cJSON_AddStringToObject(character, "name", other->name);
            cJSON_AddStringToObject(character, "avatar", other->avatar_entry->name);
            cJSON_AddItemToArray(characters, character);
        }
    }
    answer(handling, reply_finish(reply));
}

static void ping(Handling *handling) {
    answer(handling, reply_pong(handling->request->envelope.id, handling->now));
}

static void query(Handling *handling) {
    const Instance *instance = handling->instance;
    answer(handling, reply_status(handling->request->envelope.id, instance->avatar_entry->name,
                                  instance->character));
}

/* ---- Any request ---- */

static void handle(Handling *handling) {
    static void (*const handlers[REQUEST_TYPE_COUNT])(Handling *) = {
        [REQUEST_BEHAVIOURS] = add_block,
        [REQUEST_STOP] = pass_on,
        [REQUEST_CHUNK] = pass_on,
        [REQUEST_TARGET] = pass_on,
        [REQUEST_AVATAR] = change_avatar,
        [REQUEST_SUBSCRIBE] = subscribe,
        [REQUEST_UNSUBSCRIBE] = unsubscribe,
        [REQUEST_ACK] = acknowledge,
        [REQUEST_LIST] = list,
        [REQUEST_PING] = ping,
        [REQUEST_QUERY] = query,
    };
    Instance *instance = handling->instance;
    const Request *request = handling->request;
    if (request->type != REQUEST_BEHAVIOURS && request->issues.issues.count > 0) {
        Packet *warning = reply_warning(request->envelope.id, &request->issues);
        send_tagged(handling, warning);
        packet_release(warning);
    }
    /* An HTTP request has one reply, and for a block that must be `accepted`. */
    instance->interrupter =
        handling->client->number != 0 || request->type == REQUEST_STOP ? handling->client : NULL;
    handlers[request->type](handling);
    instance_catch_up(instance, handling->now);
    instance->interrupter = NULL;
}

bool instance_receive(Instance *instance, Client *client, Request *request, BmlTime now) {
    Handling handling = {instance, client, request, .now = now};
    instance_catch_up(instance, now);
    if (!request->is_refused) {
        handle(&handling);
    }
    if (handling.is_answered) {
        return !request->is_refused;
    }
    if (request->is_refused && wants_xml(&handling)) {
        const char *reason =
            bml_message_is_valid(request->message) ? request->issues.issues.items->message : NULL;
        answer_in_xml(&handling, bml_feedback_refusal(request->message, reason));
    } else if (request->is_refused) {
        answer(&handling, reply_error(request->envelope.id, &request->issues));
    } else if (request->envelope.tag && client->number != 0) {
        answer(&handling, reply_finish(reply_begin("done", request->envelope.id)));
    }
    return !request->is_refused;
}
