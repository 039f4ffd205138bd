#include "cli/playback/playing.h"

#include "base/clock.h"
#include "cli/io/print.h"
#include "server/engine/handlers.h"

#include <cJSON.h>

typedef struct {
    Client client; /* the sender of the input's messages */
    Client camera; /* apart from that, so that no subscription in the input can change it */
    Playing *playing;
    const char *name; /* the input's */
    size_t frames;
} Player;

static void print_packet(Client *client, Packet *packet, Delivery delivery) {
    Player *player = OWNER_OF(client, Player, client);
    player->frames += delivery == DELIVER_FRAME;
    fwrite(packet_text(packet), 1, packet->length, player->playing->lines);
    fputc('\n', player->playing->lines);
}

/* Other issues are printed with the line of their message, which these no longer have. */
static void print_late_issues(Client *client, Packet *packet, Delivery delivery) {
    (void)delivery;
    cJSON *reply = cJSON_ParseWithLength(packet_text(packet), packet->length);
    const cJSON *errors = cJSON_GetObjectItem(reply, "errors");
    const cJSON *issues = errors ? errors : cJSON_GetObjectItem(reply, "warnings");
    issues = cJSON_HasObjectItem(reply, "late") ? issues : NULL;
    const cJSON *issue = NULL;
    cJSON_ArrayForEach(issue, issues) {
        print_visibly(stderr, OWNER_OF(client, Player, client)->name);
        fputs(": block ", stderr);
        print_visibly(stderr, cJSON_GetStringValue(cJSON_GetObjectItem(reply, "id")));
        print_issue(stderr, errors ? "error" : "warning",
                    (BmlIssue){cJSON_GetStringValue(cJSON_GetObjectItem(issue, "path")),
                               cJSON_GetStringValue(cJSON_GetObjectItem(issue, "message"))});
    }
    cJSON_Delete(reply);
}

static void keep_sound(Client *client, const BmlSound *sound) {
    capture_add_sound(OWNER_OF(client, Player, client)->playing->sound, sound);
}

static void keep_frame(Client *client, const AvatarEntry *avatar_entry,
                       const BmlCharacter *character, BmlTime time) {
    Player *player = OWNER_OF(client, Player, camera);
    player->frames++;
    if (player->playing->frames) {
        capture_add_frame(player->playing->frames, avatar_entry, character, time);
    }
}

static bool deliver(Instance *instance, Player *player, const Input *input,
                    const Arrival *arrival) {
    if (arrival->kind == RECORDED_RECLAIMED) {
        instance_renew(instance, NULL, NULL, arrival->time);
    } else if (arrival->kind == RECORDED_STOPPED) {
        instance_stop(instance, arrival->time);
    } else if (arrival->kind >= RECORDED_VOICED) {
        bool is_voiced = arrival->kind == RECORDED_VOICED;
        instance_add_sentence(instance, arrival->ticket, is_voiced ? arrival->sentence : NULL,
                              is_voiced ? NULL : arrival->sentence, arrival->time);
    } else if (!instance_receive(instance, &player->client, arrival->request, arrival->time)) {
        input_print_issues(stderr, input, arrival);
        return false;
    } else if (!player->playing->lines) {
        input_print_issues(stderr, input, arrival);
    }
    return true;
}

/* A recording may end days after its last message, and that is no reason to go on. */
static size_t count_to_last_message(const Input *input) {
    size_t count = input->arrivals.count;
    while (count > 0 && !input->arrivals.items[count - 1].request &&
           !input->arrivals.items[count - 1].sentence) {
        count--;
    }
    return count;
}

static bool may_go_on(const Playing *playing) {
    return playing->lines ? !ferror(playing->lines)
                          : !playing->frames || playing->frames->frame_count <= MAX_TAKE_FRAMES;
}

/* Returns false if any message got an error. */
static bool play(Instance *instance, Player *player, const Input *input, BmlTime end) {
    size_t needed = count_to_last_message(input);
    size_t next = 0;
    bool clean = true;
    while (may_go_on(player->playing)) {
        BmlTime time = earlier(instance_next_deadline(instance), end);
        if (next < input->arrivals.count && input->arrivals.items[next].time <= time) {
            clean = deliver(instance, player, input, &input->arrivals.items[next++]) && clean;
            continue;
        }
        if (time == BML_NEVER) {
            break; /* the file has unsubscribed, and nothing is left to report */
        }
        size_t frames = player->frames;
        instance_advance(instance, time);
        player->playing->end = time;
        bool shows_rest = player->frames > frames && bml_character_is_settled(instance->character);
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
    ARRAY_PUSH(input->arrivals, (Arrival){RECORDED_MESSAGE, request, .time = time});
}

/* There is nobody here to protect from anyone, so only a message's own limits apply. */
bool play_input(const Options *options, const Resources *resources, Input *input,
                Playing *playing) {
    const Catalog *catalog = &resources->catalog;
    Quotas quotas = {.limits = limits_highest()};
    Player player = {
        .client = {playing->lines ? print_packet : print_late_issues, .is_file = true,
                   .hear = playing->sound ? keep_sound : NULL},
        .camera = {.film = keep_frame},
        .playing = playing,
        .name = input->name,
    };
    Engine engine;
    Instance instance;
    engine_init(&engine, catalog, resources->context, &resources->setup, &quotas);
    instance_init(&instance, &engine, options->character);
    subscribers_join(&instance.subscribers, &player.client);
    if (playing->lines) {
        add_subscription(input, options->faces.count > 0 ? catalog->faces.items->name : NULL,
                         options->from);
    } else {
        instance_film(&instance, &player.camera, options->from);
    }
    input_sort(input);
    bool clean =
        play(&instance, &player, input,
             options->duration == BML_NEVER ? BML_NEVER : options->from + options->duration);
    instance_clear(&instance);
    engine_clear(&engine);
    return clean;
}
