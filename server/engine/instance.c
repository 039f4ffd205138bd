/* An actor's life and its clock. answers.c has its messages. */
#include "server/engine/instance.h"

#include "base/clock.h"
#include "base/math/random.h"
#include "server/protocol/binary.h"
#include "server/protocol/replies.h"
#include "server/voice/worker.h"

#include <string.h>

void engine_init(Engine *engine, const Catalog *catalog, const BmlContext *context,
                 const Setup *setup, Quotas *quotas) {
    *engine = (Engine){catalog, context, setup, .quotas = quotas};
    TAILQ_INIT(&engine->talkers);
    TAILQ_INIT(&engine->instances);
}

void engine_clear(Engine *engine) {
    free(engine->due_frames.items);
}

/* A crowd should not blink in unison. The default character keeps the seed. */
static BmlOptions options_for(BmlOptions options, const char *name) {
    for (const char *letter = name; *letter && strcmp(name, DEFAULT_CHARACTER) != 0; letter++) {
        options.seed = hash_mix(options.seed) ^ (unsigned char)*letter;
    }
    return options;
}

static void on_sound(void *context, const BmlSound *sound) {
    Instance *instance = context;
    subscribers_play(&instance->subscribers, sound,
                     bml_character_block(instance->character).handle);
}

/* The inverse of sender_of. The client is NULL if it has left, or never joined. */
static Client *find_sender(const Instance *instance, uint64_t sender, bool *wants_xml) {
    *wants_xml = sender & 1;
    return subscribers_find(&instance->subscribers, sender >> 1);
}

/* Late warnings and errors go to the sender alone, as those of any message do. */
static void on_notice(void *context, const BmlNotice *notice) {
    Instance *instance = context;
    Packet *packet = reply_notice(notice, bml_character_block(instance->character).handle);
    bool wants_xml = false;
    Client *sender = find_sender(instance, notice->sender, &wants_xml);
    if (sender && wants_xml) {
        client_send_feedback(sender, bml_feedback_notice(instance->character, notice));
    } else if (sender) {
        sender->deliver(sender, packet, DELIVER_REPLY);
    }
    if (notice->kind == BML_SCHEDULED) {
        subscribers_broadcast(&instance->subscribers, sender, packet);
    }
    instance->has_failed |= notice->kind == BML_FAILED;
    packet_release(packet);
}

static const char *admit(void *user, BmlQueue kept, BmlQueue added) {
    Instance *instance = user;
    Quotas *quotas = instance->engine->quotas;
    Limit passed = LIMIT_NONE;
    if (added.blocks > 0 && (int64_t)kept.blocks >= quotas->limits.of[LIMIT_QUEUE]) {
        passed = LIMIT_QUEUE;
    } else if (added.end - instance->now > quotas->limits.of[LIMIT_HORIZON] * BML_SECOND) {
        passed = LIMIT_HORIZON;
    } else if (!quotas_has_room(quotas, kept.bytes, added.bytes)) {
        passed = LIMIT_MEMORY_BYTES;
    } else {
        return NULL;
    }
    instance->refusal = quotas_refuse(quotas, passed, instance->name);
    return instance->refusal.text;
}

void instance_set_talking(Instance *instance, bool is_talker) {
    if (is_talker && !instance->is_talker) {
        TAILQ_INSERT_TAIL(&instance->engine->talkers, instance, talker_link);
    } else if (!is_talker && instance->is_talker) {
        TAILQ_REMOVE(&instance->engine->talkers, instance, talker_link);
    }
    instance->is_talker = is_talker;
}

static void dress(Instance *instance, const AvatarEntry *avatar_entry) {
    const Catalog *catalog = instance->engine->catalog;
    instance->has_changed = avatar_entry != NULL;
    avatar_entry = avatar_entry ? avatar_entry : catalog_find(catalog, instance->name);
    instance->avatar_entry = avatar_entry ? avatar_entry : catalog->avatars.items;
    const BmlRig *rig = bml_avatar_rig(instance->avatar_entry->avatar);
    instance->character =
        bml_character_create(rig, options_for(instance->engine->setup->character, instance->name));
    bml_character_set_life(instance->character, (float)instance->engine->setup->life);
    setup_place_targets(instance->engine->setup, instance->character);
    bml_character_set_admission(instance->character, admit, instance);
    bml_character_listen(instance->character, (BmlListener){on_sound, on_notice, instance});
    ARRAY_FOREACH(face_entry, catalog->faces) {
        bml_character_add_face(instance->character, face_entry->face);
    }
    instance->weights = memory_allocate_array((size_t)bml_rig_weight_count(rig), sizeof(float));
}

static void undress(Instance *instance) {
    Engine *engine = instance->engine;
    engine->prompted = engine->prompted == instance ? NULL : engine->prompted;
    instance_set_talking(instance, false);
    free(instance->weights);
}

void instance_init(Instance *instance, Engine *engine, const char *name) {
    *instance =
        (Instance){engine, name, .subscribers = subscribers_create(&engine->quotas->metrics)};
    dress(instance, NULL);
    TAILQ_INSERT_TAIL(&engine->instances, instance, link);
    metric_add(&engine->quotas->metrics, METRIC_CHARACTERS, 1);
}

void instance_clear(Instance *instance) {
    Engine *engine = instance->engine;
    quotas_account(engine->quotas, instance->held_bytes, 0);
    metric_add(&engine->quotas->metrics, METRIC_CHARACTERS, -1);
    TAILQ_REMOVE(&engine->instances, instance, link);
    undress(instance);
    bml_character_destroy(instance->character);
}

void instance_film(Instance *instance, Client *client, BmlTime start) {
    subscribers_join(&instance->subscribers, client);
    subscribers_subscribe(&instance->subscribers, client,
                          (Feed){.fps = instance->engine->setup->fps}, false, start);
}

/* Whoever cuts a voice short is told how far it got, whoever sent it. */
static void report(Instance *instance, const BmlProgress *progress) {
    BmlHeard heard = !progress->behaviour && strcmp(progress->sync, "end") == 0
                         ? bml_character_heard(instance->character)
                         : (BmlHeard){0};
    Packet *packet =
        reply_progress(progress, bml_character_block(instance->character).handle, heard);
    bool wants_xml = false;
    Client *sender = find_sender(instance, progress->sender, &wants_xml);
    if (sender && wants_xml) {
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
            report(instance, &progress);
        }
    }
    instance->now = time;
    size_t held_bytes = bml_character_queue(instance->character).bytes;
    quotas_account(instance->engine->quotas, instance->held_bytes, held_bytes);
    instance->held_bytes = held_bytes;
}

static Packet *draw(Instance *instance, const DueFrame *due_frame) {
    const Feed *feed = &due_frame->client->feed;
    if (feed->face_entry) {
        BmlLayer layers[BML_MAX_LAYERS];
        int face = (int)(feed->face_entry - instance->engine->catalog->faces.items);
        bml_character_sample_face(instance->character, face, due_frame->time, layers);
        return layers_encode(feed->face_entry->encoder, due_frame->frame, due_frame->time, layers);
    }
    BmlPose pose;
    pose.weights = instance->weights;
    bml_character_sample(instance->character, due_frame->time, &pose);
    float hips[3];
    bml_character_sample_hips(instance->character, due_frame->time, hips);
    int weight_count = bml_rig_weight_count(bml_avatar_rig(instance->avatar_entry->avatar));
    return feed->is_binary
               ? binary_encode(weight_count, due_frame->frame, due_frame->time, &pose, hips)
               : frame_encode(instance->avatar_entry->encoder, due_frame->frame, due_frame->time,
                              &pose, hips);
}

static void film(Instance *instance, const DueFrame *due_frame) {
    advance_character(instance, due_frame->time);
    due_frame->client->film(due_frame->client, instance->avatar_entry, instance->character,
                            due_frame->time);
}

static void send_frames_before(Instance *instance, BmlTime limit) {
    DueFrames *due_frames = &instance->engine->due_frames;
    Packet *packet = NULL;
    subscribers_book(&instance->subscribers, limit, due_frames);
    ARRAY_FOREACH(due_frame, *due_frames) {
        if (due_frame->client->film) {
            film(instance, due_frame);
            continue;
        }
        if (!packet || !due_frames_share_packet(due_frame - 1, due_frame)) {
            packet_release(packet);
            advance_character(instance, due_frame->time);
            packet = draw(instance, due_frame);
        }
        due_frame->client->deliver(due_frame->client, packet, DELIVER_FRAME);
    }
    packet_release(packet);
}

void instance_advance(Instance *instance, BmlTime now) {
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
    BmlMessage *stop = bml_context_parse(instance->engine->context, text, strlen(text));
    bml_character_perform(instance->character, stop, 0);
    bml_message_destroy(stop);
    advance_character(instance, now);
}

/* Planned moves fit one body only. Only the targets, which are not the body's, are carried over. */
void instance_renew(Instance *instance, const AvatarEntry *avatar_entry, const Client *sender,
                    BmlTime now) {
    const AvatarEntry *former = instance->avatar_entry;
    instance_stop(instance, now);
    BmlCharacter *replaced = instance->character;
    undress(instance);
    dress(instance, avatar_entry);
    if (avatar_entry) {
        bml_character_inherit(instance->character, replaced);
    }
    bml_character_destroy(replaced);
    Client *client = NULL;
    LIST_FOREACH(client, &instance->subscribers.clients, link) {
        if (client->feed.fps > 0 && !client->feed.face_entry && !client->film && client != sender &&
            instance->avatar_entry != former) {
            client->deliver(client, instance->avatar_entry->rig_reply, DELIVER_REPLY);
        }
    }
}

const char *instance_add_sentence(Instance *instance, uint64_t ticket, const char *chunk,
                                  const char *failure, BmlTime now) {
    instance_catch_up(instance, now);
    BmlMessage *message = chunk ? worker_parse_answer(chunk) : NULL;
    BmlOutcome outcome = bml_character_add_sentence(instance->character, ticket, message, failure);
    bml_message_destroy(message);
    instance_catch_up(instance, now);
    return outcome == BML_REFUSED ? bml_character_issues(instance->character, &(size_t){0})->message
                                  : failure;
}

BmlTime instance_next_deadline(const Instance *instance) {
    return earlier(instance->subscribers.due, bml_character_next_event(instance->character));
}
