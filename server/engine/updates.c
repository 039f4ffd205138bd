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

static Packet *encode_settings(const Updates *updates, bool is_for_watcher) {
    cJSON *reply = reply_begin("settings", NULL);
    json_add_seconds(reply, "created", updates->created);
    cJSON_AddBoolToObject(reply, "maySend", !is_for_watcher);
    cJSON_AddStringToObject(reply, "avatar", updates->avatar->name);
    cJSON_AddStringToObject(reply, "initialAvatar", updates->initial_avatar->name);
    return packet_with(reply, cJSON_Parse(updates->sent));
}

/* Returns whether they have changed. */
static bool read_settings(Updates *updates) {
    char *present = bml_character_settings(updates->character);
    bool is_same = updates->sent && strcmp(updates->sent, present) == 0 &&
                   updates->sent_avatar == updates->avatar;
    free(updates->sent);
    updates->sent = present;
    updates->sent_avatar = updates->avatar;
    return !is_same;
}

void updates_send_settings(Updates *updates) {
    if (!updates->sent || !read_settings(updates)) {
        return;
    }
    Packet *packets[2] = {0}; /* for senders, and for watchers */
    Client *client = NULL;
    LIST_FOREACH(client, &updates->subscribers->clients, link) {
        if (client->settings) {
            Packet **packet = &packets[client->is_watcher];
            *packet = *packet ? *packet : encode_settings(updates, client->is_watcher);
            client->deliver(client, *packet, DELIVER_REPLY);
        }
    }
    if (!packets[0] && !packets[1]) {
        free(updates->sent);
        updates->sent = NULL;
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

void updates_send_outline(const Updates *updates) {
    Packet *packet = NULL;
    Client *client = NULL;
    LIST_FOREACH(client, &updates->subscribers->clients, link) {
        if (client->outlines && !packet) {
            packet = packet_with(reply_begin("outline", NULL),
                                 parse_and_free(bml_character_outline(updates->character)));
        }
        if (client->outlines) {
            client->deliver(client, packet, DELIVER_REPLY);
        }
    }
    packet_release(packet);
}

static void send_first_outlines(const Updates *updates, Client *client) {
    cJSON *list = parse_and_free(bml_character_outlines(updates->character, MAX_FIRST_OUTLINES));
    while (list->child) {
        send_and_release(
            client, packet_with(reply_begin("outline", NULL), cJSON_DetachItemFromArray(list, 0)));
    }
    cJSON_Delete(list);
}

void updates_begin(Updates *updates, Client *client) {
    if (client->settings) {
        if (!updates->sent) {
            read_settings(updates);
        }
        send_and_release(client, encode_settings(updates, client->is_watcher));
    }
    if (client->outlines) {
        send_first_outlines(updates, client);
    }
}
