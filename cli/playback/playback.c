#include "cli/playback/playback.h"

#include "base/clock.h"
#include "cli/io/print.h"
#include "server/engine/handlers.h"

#include <assert.h>
#include <cJSON.h>

typedef struct {
    Client client;  /* the sender of the input's messages */
    Client sampler; /* separate, so that no `subscribe` in the input can change its frames */
    Playback *playback;
    const char *name; /* the input's */
    size_t frames;
} OfflineClient;

static void print_packet(Client *client, Packet *packet, Delivery delivery) {
    OfflineClient *offline = OWNER_OF(client, OfflineClient, client);
    offline->frames += delivery == DELIVER_FRAME;
    fwrite(packet_text(packet), 1, packet->length, offline->playback->lines);
    fputc('\n', offline->playback->lines);
}

/* Prints only late issues. `play_entry` prints the others, with their messages' line numbers. */
static void print_late_issues(Client *client, Packet *packet, Delivery delivery) {
    (void)delivery;
    cJSON *reply = cJSON_ParseWithLength(packet_text(packet), packet->length);
    const cJSON *errors = cJSON_GetObjectItem(reply, "errors");
    const cJSON *issues = errors ? errors : cJSON_GetObjectItem(reply, "warnings");
    issues = cJSON_HasObjectItem(reply, "late") ? issues : NULL;
    const cJSON *issue = NULL;
    cJSON_ArrayForEach(issue, issues) {
        print_visibly(stderr, OWNER_OF(client, OfflineClient, client)->name);
        fputs(": block ", stderr);
        print_visibly(stderr, cJSON_GetStringValue(cJSON_GetObjectItem(reply, "id")));
        print_issue(stderr, errors ? "error" : "warning",
                    (BmlIssue){cJSON_GetStringValue(cJSON_GetObjectItem(issue, "path")),
                               cJSON_GetStringValue(cJSON_GetObjectItem(issue, "message"))});
    }
    cJSON_Delete(reply);
}

static void keep_sound(Client *client, const BmlSound *sound) {
    capture_add_sound(OWNER_OF(client, OfflineClient, client)->playback->sound, sound);
}

static void keep_frame(Client *client, const AvatarEntry *avatar, const BmlCharacter *character,
                       BmlTime time) {
    OfflineClient *offline = OWNER_OF(client, OfflineClient, sampler);
    offline->frames++;
    if (offline->playback->frames) {
        capture_add_frame(offline->playback->frames, avatar, character, time);
    }
}

static bool play_entry(Instance *instance, OfflineClient *offline, const Input *input,
                       const InputEntry *entry) {
    if (entry->kind == RECORDED_RECLAIMED) {
        instance_reset(instance, NULL, NULL, entry->time);
    } else if (entry->kind == RECORDED_STOPPED) {
        instance_stop(instance, entry->time);
    } else if (entry->kind >= RECORDED_VOICED) {
        bool is_voiced = entry->kind == RECORDED_VOICED;
        instance_add_sentence(instance, entry->ticket, is_voiced ? entry->sentence : NULL,
                              is_voiced ? NULL : entry->sentence, entry->time);
    } else if (!instance_receive(instance, &offline->client, entry->request, entry->time)) {
        input_print_issues(stderr, input, entry);
        return false;
    } else if (!offline->playback->lines) {
        input_print_issues(stderr, input, entry);
    }
    return true;
}

/* A recording may end days after its last message, but playback should not run on to that end. */
static size_t count_to_last_message(const Input *input) {
    size_t count = input->entries.count;
    while (count > 0 && !input->entries.items[count - 1].request &&
           !input->entries.items[count - 1].sentence) {
        count--;
    }
    return count;
}

static bool may_continue(const Playback *playback) {
    return playback->lines ? !ferror(playback->lines)
                           : !playback->frames || playback->frames->frame_count <= MAX_TAKE_FRAMES;
}

/* Returns false if any message got an error. */
static bool play(Instance *instance, OfflineClient *offline, const Input *input, BmlTime end) {
    size_t needed = count_to_last_message(input);
    size_t next = 0;
    bool clean = true;
    while (may_continue(offline->playback)) {
        BmlTime time = earlier(instance_next_deadline(instance), end);
        if (next < input->entries.count && input->entries.items[next].time <= time) {
            clean = play_entry(instance, offline, input, &input->entries.items[next++]) && clean;
            continue;
        }
        if (time == BML_NEVER) {
            break; /* the file has unsubscribed, and nothing is left to report */
        }
        size_t frames = offline->frames;
        instance_advance(instance, time);
        offline->playback->end = time;
        bool shows_rest = offline->frames > frames && bml_character_is_settled(instance->character);
        if (end == BML_NEVER ? next >= needed && shows_rest : time == end) {
            break;
        }
    }
    return clean && !instance->has_failed;
}

/* The subscription goes before the messages of its instant. */
static void add_subscription(Input *input, const char *face, BmlTime time) {
    Request *request = request_create(REQUEST_SUBSCRIBE);
    request->subscription.face = face;
    ARRAY_PUSH(input->entries, (InputEntry){RECORDED_MESSAGE, request, .time = time});
}

/* Only the limits on a single message apply, since there are no other clients to protect. */
bool play_input(const Options *options, const Resources *resources, Input *input,
                Playback *playback) {
    assert(!playback->lines || !playback->frames);
    const Catalog *catalog = &resources->catalog;
    Quotas quotas = {.limits = limits_highest()};
    OfflineClient offline = {
        .client = {playback->lines ? print_packet : print_late_issues, .is_file = true,
                   .on_sound = playback->sound ? keep_sound : NULL},
        .sampler = {.on_frame = keep_frame},
        .playback = playback,
        .name = input->name,
    };
    Engine engine;
    Instance instance;
    engine_init(&engine, catalog, resources->context, &resources->settings, &quotas);
    instance_init(&instance, &engine, options->character);
    subscribers_add(&instance.subscribers, &offline.client);
    if (playback->lines) {
        add_subscription(input, options->faces.count > 0 ? catalog->faces.items->name : NULL,
                         options->from);
    } else {
        instance_add_sampler(&instance, &offline.sampler, options->from);
    }
    input_sort_by_time(input);
    bool clean =
        play(&instance, &offline, input,
             options->duration == BML_NEVER ? BML_NEVER : options->from + options->duration);
    instance_clear(&instance);
    engine_clear(&engine);
    return clean;
}
