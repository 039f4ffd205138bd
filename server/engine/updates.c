#include "server/engine/updates.h"

#include "base/json/numbers.h"
#include "base/json/syntax.h"

#include <string.h>

enum { MAX_FIRST_OUTLINES = 100 };

/* Takes over `members`, which is an object. */
static Packet *packet_with(cJSON *reply, cJSON *members) {
    json_move_members(reply, memory_checked(members));
    return reply_finish(reply);
}

static void send_and_release(Client *client, Packet *packet) {
    client->deliver(client, packet, DELIVER_REPLY);
    packet_release(packet);
}

/* ---- Settings ---- */

/* The character's own settings, and on a second line its avatar. The caller frees it. */
static char *read_settings(const Instance *instance) {
    char *own = bml_character_settings(instance->character);
    char *settings = memory_format("%s\n%s", own, instance->avatar->name);
    free(own);
    return settings;
}

static Packet *encode_settings(const Instance *instance, bool is_for_watcher) {
    cJSON *reply = reply_begin("settings", NULL);
    json_add_seconds(reply, "created", instance->created);
    cJSON_AddBoolToObject(reply, "maySend", !is_for_watcher);
    cJSON_AddStringToObject(reply, "avatar", instance->avatar->name);
    cJSON_AddStringToObject(reply, "initialAvatar", instance_initial_avatar(instance)->name);
    return packet_with(
        reply, cJSON_ParseWithLength(instance->settings, strcspn(instance->settings, "\n")));
}

void updates_send_settings(Instance *instance) {
    char *last = instance->settings;
    if (!last) {
        return;
    }
    instance->settings = read_settings(instance);
    bool is_same = strcmp(last, instance->settings) == 0;
    free(last);
    if (is_same) {
        return;
    }
    Packet *packets[2] = {0}; /* for senders, and for watchers */
    Client *client = NULL;
    LIST_FOREACH(client, &instance->subscribers.clients, link) {
        if (client->settings) {
            Packet **packet = &packets[client->is_watcher];
            *packet = *packet ? *packet : encode_settings(instance, client->is_watcher);
            client->deliver(client, *packet, DELIVER_REPLY);
        }
    }
    if (!packets[0] && !packets[1]) {
        free(instance->settings);
        instance->settings = NULL;
    }
    packet_release(packets[0]);
    packet_release(packets[1]);
}

/* ---- Outlines ---- */

/* Frees the text. */
static cJSON *parse_and_free(char *text) {
    cJSON *json = memory_checked(cJSON_Parse(text));
    free(text);
    return json;
}

void updates_send_outline(const Instance *instance) {
    Packet *packet = NULL;
    Client *client = NULL;
    LIST_FOREACH(client, &instance->subscribers.clients, link) {
        if (client->outlines && !packet) {
            packet = packet_with(reply_begin("outline", NULL),
                                 parse_and_free(bml_character_outline(instance->character)));
        }
        if (client->outlines) {
            client->deliver(client, packet, DELIVER_REPLY);
        }
    }
    packet_release(packet);
}

static void send_first_outlines(const Instance *instance, Client *client) {
    cJSON *list = parse_and_free(bml_character_outlines(instance->character, MAX_FIRST_OUTLINES));
    while (list->child) {
        send_and_release(
            client, packet_with(reply_begin("outline", NULL), cJSON_DetachItemFromArray(list, 0)));
    }
    cJSON_Delete(list);
}

void updates_begin(Instance *instance, Client *client) {
    if (client->settings) {
        instance->settings = instance->settings ? instance->settings : read_settings(instance);
        send_and_release(client, encode_settings(instance, client->is_watcher));
    }
    if (client->outlines) {
        send_first_outlines(instance, client);
    }
}
