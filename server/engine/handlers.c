/* What an instance does with each type of request. */
#include "base/json/numbers.h"
#include "base/json/syntax.h"
#include "base/vocabulary.h"
#include "server/engine/check.h"
#include "server/engine/instance.h"

#include <assert.h>
#include <math.h>
#include <string.h>

/* The arguments of a handler. */
typedef struct {
    Instance *instance;
    Client *client;
    Request *request;
    const Resources *resources;
    BmlTime now;
    bool is_answered; /* the final reply has been sent */
} HandlerCall;

/* Releases the packet. */
static void send_tagged(HandlerCall *call, Packet *packet) {
    Packet *tagged = reply_with_tag(packet, call->request->envelope.tag);
    call->client->deliver(call->client, tagged, DELIVER_REPLY);
    packet_release(tagged);
    packet_release(packet);
}

/* Sends the final reply, and releases it. */
static void answer(HandlerCall *call, Packet *packet) {
    assert(!call->is_answered);
    send_tagged(call, packet);
    call->is_answered = true;
}

static void answer_in_xml(HandlerCall *call, char *feedback) {
    client_send_feedback(call->client, feedback);
    call->is_answered = true;
}

/* A POST has room for only one reply, and a file always gets JSON. */
static bool wants_xml(const HandlerCall *call) {
    return call->request->envelope.is_bml_xml && call->client->number != 0 &&
           !call->client->is_file;
}

/* ---- For the character ---- */

/* Adds the character's issues to the request's. A block that cannot be played keeps its parse
 * warnings, which explain why. Any other refusal replaces them. */
static BmlReceipt perform(HandlerCall *call) {
    Instance *instance = call->instance;
    Request *request = call->request;
    *instance->refusal.text = '\0';
    BmlReceipt receipt = bml_character_perform(instance->character, request->message,
                                               sender_of(call->client, wants_xml(call)));
    request->is_refused = receipt.outcome == BML_REFUSED || receipt.outcome == BML_NO_SUCH_BLOCK;
    if (request->is_refused && (request->type != REQUEST_BEHAVIOURS || *instance->refusal.text)) {
        report_clear(&request->issues);
    }
    size_t count = 0;
    const BmlIssue *issues = bml_character_issues(instance->character, &count);
    report_copy(&request->issues, issues, count);
    return receipt;
}

static void add_block(HandlerCall *call) {
    Instance *instance = call->instance;
    BmlReceipt receipt = perform(call);
    if (wants_xml(call) && !*instance->refusal.text) {
        answer_in_xml(call, bml_feedback_receipt(instance->character, call->request->message));
    }
    if (receipt.outcome != BML_ACCEPTED) {
        return;
    }
    BmlBlock block = bml_character_block(instance->character);
    instance->has_changed |= block.outlasts_its_end;
    Packet *accepted = reply_accepted(receipt, block, &call->request->issues);
    subscribers_broadcast(&instance->subscribers, call->client, accepted);
    if (!call->is_answered) {
        answer(call, packet_retain(accepted));
    }
    packet_release(accepted);
    updates_send_outline(&instance->updates);
}

static void perform_other(HandlerCall *call) {
    BmlOutcome outcome = perform(call).outcome;
    call->instance->has_changed |= call->request->type == REQUEST_TARGET && outcome == BML_DONE;
}

/* Only the engine, or a name given alone, is checked here. A worker knows the rest. */
static bool is_listed_voice(const cJSON *voices, const char *wanted, Nearest *nearest) {
    Token first = {wanted, strcspn(wanted, ":")};
    char *start = memory_checked(strndup(first.text, first.length));
    bool is_listed = false;
    const cJSON *voice = NULL;
    cJSON_ArrayForEach(voice, voices) {
        const char *name = cJSON_GetStringValue(cJSON_GetObjectItem(voice, "name"));
        Token engine = {name, strcspn(name, ":")};
        is_listed |=
            token_is(engine, start) || token_is(token_of(name + engine.length + 1), wanted);
        nearest_offer(nearest, strchr(wanted, ':') ? name : name + engine.length + 1);
    }
    free(start);
    return is_listed;
}

/* Otherwise a mistyped voice would be taken, and every later speech would fail. */
static void set_voice(HandlerCall *call) {
    const cJSON *voices = call->instance->engine->voices;
    const char *wanted = call->request->voice;
    Nearest nearest = {.token = token_of(wanted ? wanted : "")};
    char *name = memory_checked(strndup(nearest.token.text, nearest.token.length));
    if (voices && *name && !is_listed_voice(voices, name, &nearest)) {
        request_refuse(call->request, "voice", "no voice \"%s\" is enabled; the nearest is \"%s\"",
                       excerpt(name).text, nearest.name);
    } else {
        call->instance->has_changed |= perform(call).outcome == BML_DONE;
    }
    free(name);
}

static void change_avatar(HandlerCall *call) {
    Instance *instance = call->instance;
    Nearest nearest = {.token = token_of(call->request->avatar)};
    char *name = memory_checked(strndup(nearest.token.text, nearest.token.length));
    const AvatarEntry *avatar = catalog_find(&call->resources->catalog, name);
    if (!avatar) {
        ARRAY_FOREACH(other, call->resources->catalog.avatars) {
            nearest_offer(&nearest, other->name);
        }
        request_refuse(call->request, "name",
                       "no avatar named \"%s\" was given with --avatar; the nearest is \"%s\"",
                       excerpt(name).text, nearest.name);
    } else {
        bool gives_way = call->request->unless_chosen && instance->is_avatar_chosen;
        if (avatar != instance->avatar && !gives_way) {
            instance_reset(instance, avatar, call->client, call->now);
        }
        instance->is_avatar_chosen |= !call->request->unless_chosen;
        answer(call, packet_retain(instance->avatar->rig_reply));
    }
    free(name);
}

/* ---- Subscriptions ---- */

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

static void subscribe(HandlerCall *call) {
    Instance *instance = call->instance;
    Client *client = call->client;
    const Subscription *asked = &call->request->subscription;
    const FaceEntry *face =
        asked->face ? catalog_find_face(&call->resources->catalog, asked->face) : NULL;
    if (asked->face && !face) {
        refuse_face(&call->resources->catalog, call->request);
        return;
    }
    /* 29.97 is not exact as a float, and the error would add up over days of frames. */
    double fps =
        asked->fps.given ? round(asked->fps.value * 1e3) / 1e3 : call->resources->settings.fps;
    FrameSettings frames = {fps, face,
                            asked->encoding == FRAMES_BINARY && !face && !client->is_file};
    subscribers_set_frames(&instance->subscribers, client, frames,
                           asked->will_acknowledge && !client->is_file, call->now);
    client->events = asked->events;
    client->audio = asked->audio;
    client->settings = asked->settings;
    client->outlines = asked->outlines;
    answer(call, packet_retain(face ? face->rig_reply : instance->avatar->rig_reply));
    updates_begin(&instance->updates, client);
}

static void unsubscribe(HandlerCall *call) {
    Client *client = call->client;
    subscribers_set_frames(&call->instance->subscribers, client, (FrameSettings){0}, false,
                           call->now);
    client->events = client->audio = client->settings = client->outlines = false;
}

static void acknowledge(HandlerCall *call) {
    subscribers_acknowledge(&call->instance->subscribers, call->client, call->request->frame,
                            call->now);
}

/* ---- Questions ---- */

static void list(HandlerCall *call) {
    const Resources *resources = call->resources;
    cJSON *reply = reply_begin("cast", call->request->envelope.id);
    cJSON *names = cJSON_AddArrayToObject(reply, "avatars");
    ARRAY_FOREACH(avatar, resources->catalog.avatars) {
        cJSON_AddItemToArray(names, cJSON_CreateString(avatar->name));
    }
    names = cJSON_AddArrayToObject(reply, "faces");
    ARRAY_FOREACH(face, resources->catalog.faces) {
        cJSON_AddItemToArray(names, cJSON_CreateString(face->name));
    }
    names = cJSON_AddArrayToObject(reply, "gestures");
    const char *gesture = NULL;
    for (size_t i = 0; (gesture = bml_context_gesture_name(resources->context, i)); i++) {
        cJSON_AddItemToArray(names, cJSON_CreateString(gesture));
    }
    const cJSON *voices = call->instance->engine->voices;
    cJSON_AddItemToObject(reply, "voices",
                          voices ? cJSON_Duplicate(voices, true) : cJSON_CreateArray());
    cJSON *characters = cJSON_AddArrayToObject(reply, "characters");
    const Instance *other = NULL;
    TAILQ_FOREACH(other, &call->instance->engine->instances, link) {
        if (text_is_utf8(other->name)) { /* a path may hold any bytes, and JSON may not */
            cJSON *character = cJSON_CreateObject();
            cJSON_AddStringToObject(character, "name", other->name);
            cJSON_AddStringToObject(character, "avatar", other->avatar->name);
            cJSON_AddItemToArray(characters, character);
        }
    }
    answer(call, reply_finish(reply));
}

static void ping(HandlerCall *call) {
    cJSON *reply = reply_begin("pong", call->request->envelope.id);
    json_add_seconds(reply, "t", call->now);
    answer(call, reply_finish(reply));
}

static void query(HandlerCall *call) {
    cJSON *reply = reply_begin("status", call->request->envelope.id);
    cJSON_AddStringToObject(reply, "avatar", call->instance->avatar->name);
    char *text = bml_character_status(call->instance->character);
    json_move_members(reply, memory_checked(cJSON_Parse(text)));
    free(text);
    answer(call, reply_finish(reply));
}

static void check(HandlerCall *call) {
    answer(call, check_script(call->instance, call->request));
}

/* ---- Any request ---- */

static void handle(HandlerCall *call) {
    static void (*const handlers[REQUEST_TYPE_COUNT])(HandlerCall *) = {
        [REQUEST_BEHAVIOURS] = add_block,
        [REQUEST_STOP] = perform_other,
        [REQUEST_PAUSE] = perform_other,
        [REQUEST_RESUME] = perform_other,
        [REQUEST_VOICE] = set_voice,
        [REQUEST_CHUNK] = perform_other,
        [REQUEST_HEAR] = perform_other,
        [REQUEST_TARGET] = perform_other,
        [REQUEST_AVATAR] = change_avatar,
        [REQUEST_SUBSCRIBE] = subscribe,
        [REQUEST_UNSUBSCRIBE] = unsubscribe,
        [REQUEST_ACK] = acknowledge,
        [REQUEST_LIST] = list,
        [REQUEST_PING] = ping,
        [REQUEST_QUERY] = query,
        [REQUEST_CHECK] = check,
    };
    Instance *instance = call->instance;
    Request *request = call->request;
    if (request->type != REQUEST_BEHAVIOURS && request->issues.issues.count > 0) {
        send_tagged(call, reply_warning(request->envelope.id, &request->issues));
    }
    if (call->client->number == 0 && request->type >= REQUEST_SUBSCRIBE &&
        request->type <= REQUEST_ACK) {
        request_refuse(request, "type", "subscriptions need a WebSocket connection");
        return;
    }
    /* A POST has one reply, so only a `stop` may get the end of the speech that it cuts off. */
    instance->interrupter =
        call->client->number != 0 || request->type == REQUEST_STOP ? call->client : NULL;
    handlers[request->type](call);
    instance_catch_up(instance, call->now);
    instance->interrupter = NULL;
}

bool instance_receive(Instance *instance, Client *client, Request *request, BmlTime now) {
    HandlerCall call = {instance, client, request, instance->engine->resources, .now = now};
    instance_catch_up(instance, now);
    if (!request->is_refused) {
        handle(&call);
    }
    assert(!request->is_refused || request->issues.issues.count > 0);
    if (call.is_answered) {
        return !request->is_refused;
    }
    if (request->is_refused && wants_xml(&call)) {
        const char *reason =
            request->has_parse_errors ? NULL : request->issues.issues.items->message;
        answer_in_xml(&call, bml_feedback_refusal(request->message, reason));
    } else if (request->is_refused) {
        answer(&call, reply_error(request->envelope.id, &request->issues));
    } else if (request->envelope.tag && client->number != 0) {
        answer(&call, reply_finish(reply_begin("done", request->envelope.id)));
    }
    return !request->is_refused;
}
