#include "server/engine/instance.h"

#include "base/clock.h"
#include "base/math/random.h"
#include "server/protocol/replies.h"
#include "server/voice/answer.h"

#include <assert.h>
#include <string.h>

/* Each name has its own seed, so that a crowd does not blink in unison. */
static BmlOptions options_for(BmlOptions options, const char *name) {
    for (const char *letter = name; *letter && strcmp(name, DEFAULT_CHARACTER) != 0; letter++) {
        options.seed = hash_mix(options.seed) ^ (unsigned char)*letter;
    }
    return options;
}

static void on_sound(void *context, const BmlSound *sound) {
    Instance *instance = context;
    subscribers_send_audio(&instance->subscribers, sound,
                           bml_character_block(instance->character).handle);
}

/* The inverse of sender_of. Returns NULL if the client has left, or was a POST. */
static Client *find_sender(const Instance *instance, uint64_t sender) {
    return subscribers_find(&instance->subscribers, sender >> 1);
}

static bool sender_wants_xml(uint64_t sender) {
    return sender & 1;
}

/* Late warnings and errors go only to the sender, like all other warnings and errors. */
static void on_notice(void *context, const BmlNotice *notice) {
    Instance *instance = context;
    Packet *packet = reply_notice(notice, bml_character_block(instance->character).handle);
    Client *sender = find_sender(instance, notice->sender);
    if (sender && sender_wants_xml(notice->sender)) {
        client_send_feedback(sender, bml_feedback_notice(instance->character, notice));
    } else if (sender) {
        sender->deliver(sender, packet, DELIVER_REPLY);
    }
    if (sender && sender->on_notice) {
        sender->on_notice(sender, notice);
    }
    if (notice->kind == BML_SCHEDULED) {
        subscribers_broadcast(&instance->subscribers, sender, packet);
        updates_send_outline(&instance->updates);
    }
    instance->has_failed |= notice->kind == BML_FAILED;
    packet_release(packet);
}

static const char *check_quotas(void *user, BmlQueue kept, BmlQueue added) {
    Instance *instance = user;
    Limit exceeded = LIMIT_NONE;
    if (added.blocks > 0 && (int64_t)kept.blocks >= quotas.of[LIMIT_QUEUE]) {
        exceeded = LIMIT_QUEUE;
    } else if (added.end - instance->now > quotas.of[LIMIT_HORIZON] * BML_SECOND) {
        exceeded = LIMIT_HORIZON;
    } else if (!quotas_has_room(kept.bytes, added.bytes)) {
        exceeded = LIMIT_MEMORY_BYTES;
    } else {
        return NULL;
    }
    instance->refusal = quotas_refuse(exceeded, instance->name);
    return instance->refusal.text;
}

typedef struct {
    Instance *instance;
    bool is_admitted;
} Trial;

static const char *refuse_trial(void *user, BmlQueue kept, BmlQueue added) {
    Trial *trial = user;
    trial->is_admitted = !check_quotas(trial->instance, kept, added);
    return "this is only a trial";
}

/* Admission is the last step of taking a block, and a refusal there changes nothing. */
bool instance_would_accept(Instance *instance, const BmlMessage *block) {
    Trial trial = {instance, .is_admitted = false};
    bml_character_set_admission(instance->character, refuse_trial, &trial);
    bml_character_perform(instance->character, block, 0);
    bml_character_set_admission(instance->character, check_quotas, instance);
    return trial.is_admitted;
}

static void create_character(Instance *instance, const AvatarEntry *avatar) {
    const Catalog *catalog = &instance->engine->resources->catalog;
    instance->has_changed = avatar != NULL;
    avatar = avatar ? avatar : catalog_find(catalog, instance->name);
    instance->avatar = avatar ? avatar : catalog->avatars.items;
    const BmlRig *rig = instance->avatar->rig;
    const RunSettings *settings = &instance->engine->resources->settings;
    instance->character =
        bml_character_create(rig, options_for(settings->character, instance->name));
    instance->updates.character = instance->character;
    instance->updates.avatar = instance->avatar;
    bml_character_set_life(instance->character, (float)settings->life);
    bml_character_set_expressivity(instance->character, (float)settings->expressivity);
    settings_place_targets(settings, instance->character);
    bml_character_set_admission(instance->character, check_quotas, instance);
    bml_character_listen(instance->character, (BmlListener){on_sound, on_notice, instance});
    ARRAY_FOREACH(entry, catalog->faces) {
        bml_character_add_face(instance->character, entry->face);
    }
    free(instance->weights);
    instance->weights = memory_allocate_array((size_t)bml_rig_weight_count(rig), sizeof(float));
}

void instance_init(Instance *instance, Engine *engine, const char *name) {
    *instance = (Instance){engine, name, .subscribers.due = BML_NEVER};
    create_character(instance, NULL);
    instance->updates.subscribers = &instance->subscribers;
    instance->updates.initial_avatar = instance->avatar;
    TAILQ_INSERT_TAIL(&engine->instances, instance, link);
    metric_add(METRIC_CHARACTERS, 1);
}

void instance_clear(Instance *instance) {
    quotas_account(&instance->held_bytes, 0);
    metric_add(METRIC_CHARACTERS, -1);
    TAILQ_REMOVE(&instance->engine->instances, instance, link);
    bml_character_destroy(instance->character);
    free(instance->weights);
    free(instance->updates.sent);
}

void instance_add_sampler(Instance *instance, Client *client, BmlTime start) {
    assert(client->on_frame);
    subscribers_add(&instance->subscribers, client);
    subscribers_set_frames(&instance->subscribers, client,
                           (FrameSettings){.fps = instance->engine->resources->settings.fps}, false,
                           start);
}

/* The client that interrupts a speech is told how far it got, even if another client sent it. */
static void send_progress(Instance *instance, const BmlProgress *progress) {
    BmlHeard heard = !progress->behaviour && strcmp(progress->sync, "end") == 0
                         ? bml_character_heard(instance->character)
                         : (BmlHeard){0};
    Packet *packet =
        reply_progress(progress, bml_character_block(instance->character).handle, heard);
    Client *sender = find_sender(instance, progress->sender);
    if (sender && sender_wants_xml(progress->sender)) {
        client_send_feedback(sender, bml_feedback_progress(instance->character, progress));
    } else if (sender) {
        sender->deliver(sender, packet, DELIVER_REPLY);
    }
    subscribers_broadcast(&instance->subscribers, sender, packet);
    Client *other = instance->interrupter;
    if (progress->interrupted && heard.spoken > 0 && other && other != sender && !other->events) {
        other->deliver(other, packet, DELIVER_REPLY);
    }
    packet_release(packet);
}

static void advance_character(Instance *instance, BmlTime time) {
    BmlProgress progress;
    while (bml_character_advance(instance->character, time, &progress)) {
        if (!LIST_EMPTY(&instance->subscribers.clients) || instance->interrupter) {
            send_progress(instance, &progress);
        }
    }
    instance->now = time;
    updates_send_settings(&instance->updates);
    quotas_account(&instance->held_bytes, bml_character_queue(instance->character).bytes);
}

static Packet *encode_frame(Instance *instance, const DueFrame *due) {
    const FrameSettings *frames = &due->client->frames;
    if (frames->face) {
        BmlLayer layers[BML_MAX_LAYERS];
        int face = (int)(frames->face - instance->engine->resources->catalog.faces.items);
        bml_character_sample_face(instance->character, face, due->time, layers);
        return frame_encode_face(frames->face->encoder, due->frame, due->time, layers);
    }
    BmlPose pose;
    pose.weights = instance->weights;
    bml_character_sample(instance->character, due->time, &pose);
    float hips[3];
    bml_character_sample_hips(instance->character, due->time, hips);
    const FrameEncoder *encoder = instance->avatar->encoder;
    return frames->is_binary ? frame_encode_binary(encoder, due->frame, due->time, &pose, hips)
                             : frame_encode_json(encoder, due->frame, due->time, &pose, hips);
}

static void send_frames_before(Instance *instance, BmlTime limit) {
    DueFrames *due_frames = &instance->engine->due_frames;
    Packet *packet = NULL;
    subscribers_take_due_frames(&instance->subscribers, limit, due_frames);
    ARRAY_FOREACH(due, *due_frames) {
        if (due->client->on_frame) {
            advance_character(instance, due->time);
            due->client->on_frame(due->client, instance->avatar, instance->character, due->time);
            continue;
        }
        if (!packet || !due_frames_share_packet(due - 1, due)) {
            packet_release(packet);
            advance_character(instance, due->time);
            packet = encode_frame(instance, due);
        }
        due->client->deliver(due->client, packet, DELIVER_FRAME);
    }
    packet_release(packet);
}

void instance_advance(Instance *instance, BmlTime now) {
    assert(now >= instance->now);
    send_frames_before(instance, now + 1);
    advance_character(instance, now);
}

void instance_catch_up(Instance *instance, BmlTime now) {
    send_frames_before(instance, now);
    advance_character(instance, now);
}

void instance_stop(Instance *instance, BmlTime now) {
    instance_catch_up(instance, now);
    static const char text[] = "{\"type\":\"stop\"}";
    BmlMessage *stop = bml_message_parse(text, strlen(text));
    bml_character_perform(instance->character, stop, 0);
    bml_message_destroy(stop);
    advance_character(instance, now);
}

/* Planned motion fits only one rig, so only the targets are carried over. */
void instance_reset(Instance *instance, const AvatarEntry *avatar, const Client *sender,
                    BmlTime now) {
    const AvatarEntry *previous = instance->avatar;
    instance_stop(instance, now);
    BmlCharacter *replaced = instance->character;
    create_character(instance, avatar);
    if (avatar) {
        bml_character_inherit(instance->character, replaced);
    } else {
        instance->is_avatar_chosen = false;
    }
    bml_character_destroy(replaced);
    advance_character(instance, now);
    Client *client = NULL;
    LIST_FOREACH(client, &instance->subscribers.clients, link) {
        if (client->frames.fps > 0 && !client->frames.face && !client->on_frame &&
            client != sender && instance->avatar != previous) {
            client->deliver(client, instance->avatar->rig_reply, DELIVER_REPLY);
        }
    }
}

const char *instance_answer(Instance *instance, uint64_t ticket, const char *chunk,
                            const char *failure, BmlTime now) {
    assert(!chunk != !failure);
    instance_catch_up(instance, now);
    BmlMessage *message = chunk ? answer_parse(chunk) : NULL;
    BmlOutcome outcome = bml_character_answer(instance->character, ticket, message, failure);
    bml_message_destroy(message);
    instance_catch_up(instance, now);
    return outcome == BML_REFUSED ? bml_character_issues(instance->character, &(size_t){0})->message
                                  : failure;
}

BmlTime instance_next_deadline(const Instance *instance) {
    return earlier(instance->subscribers.due, bml_character_next_event(instance->character));
}
