/* An actor's life and its clock. answers.c has its messages. */
#include "server/engine/instance.h"

#include "base/math/random.h"
#include "realizer/character.h"
#include "server/wire/binary.h"
#include "server/wire/feedback.h"
#include "server/wire/replies.h"

#include <string.h>

void engine_init(Engine *engine, const Catalog *catalog, const Lexicon *gestures,
                 const Setup *setup, Quotas *quotas) {
    *engine = (Engine){catalog, gestures, setup, .quotas = quotas};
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
    subscribers_play(&((Instance *)context)->subscribers, sound);
}

/* Faults go to the sender alone, as those of any message do. */
static void on_notice(void *context, const BmlNotice *notice) {
    Instance *instance = context;
    const Block *block = character_reported_block(instance->character);
    Packet *packet = reply_notice(notice);
    Client *sender = subscribers_find(&instance->subscribers, notice->sender);
    if (notice->kind == BML_SCHEDULED) {
        Packet *prediction = block->wants_xml ? feedback_prediction(block) : NULL;
        subscribers_announce(&instance->subscribers, notice->sender, packet, prediction);
        packet_release(prediction);
    } else if (sender && block->wants_xml) {
        client_warn_in_xml(sender, block->id, block_character_id(block),
                           (Issues){notice->issues, notice->issue_count}, FAULT_OTHER);
    } else if (sender) {
        sender->deliver(sender, packet, DELIVER_REPLY);
    }
    instance->has_failed |= notice->kind == BML_FAILED;
    packet_release(packet);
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
    targets_add(&character_timeline(instance->character)->targets,
                &instance->engine->setup->targets);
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
    bml_character_destroy(instance->character);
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
    Packet *packet = heard.has_voice ? reply_cut_short(progress, heard) : reply_progress(progress);
    const Block *block = character_reported_block(instance->character);
    Packet *feedback = block->wants_xml ? feedback_progress(block, progress) : NULL;
    subscribers_announce(&instance->subscribers, progress->sender, packet, feedback);
    packet_release(feedback);
    Client *other = instance->interrupter;
    if (progress->interrupted && heard.spoken > 0 && other &&
        (other->number == 0 || (other->number != progress->sender && !other->events))) {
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
    bml_character_perform(instance->character, &(BmlMessage){.kind = MESSAGE_STOP}, 0);
    advance_character(instance, now);
}

/* Planned moves fit one body only. Only the targets, which are not the body's, are carried over. */
void instance_renew(Instance *instance, const AvatarEntry *avatar_entry, const Client *sender,
                    BmlTime now) {
    const AvatarEntry *former = instance->avatar_entry;
    instance_stop(instance, now);
    TargetTable targets = {0};
    if (avatar_entry) {
        targets = character_timeline(instance->character)->targets;
        character_timeline(instance->character)->targets = (TargetTable){0};
    }
    undress(instance);
    dress(instance, avatar_entry);
    if (avatar_entry) {
        targets_clear(&character_timeline(instance->character)->targets);
        character_timeline(instance->character)->targets = targets;
    }
    Client *client = NULL;
    LIST_FOREACH(client, &instance->subscribers.clients, link) {
        if (client->feed.fps > 0 && !client->feed.face_entry && !client->film && client != sender &&
            instance->avatar_entry != former) {
            client->deliver(client, instance->avatar_entry->rig_reply, DELIVER_REPLY);
        }
    }
}

BmlTime instance_next_deadline(const Instance *instance) {
    return earlier(instance->subscribers.due, bml_character_next_event(instance->character));
}
