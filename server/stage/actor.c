/* An actor's life and its clock. answers.c has its messages. */
#include "server/stage/actor.h"

#include "realizer/character.h"
#include "realizer/motion/chance.h"
#include "server/portable/snapshot.h"
#include "server/wire/binary.h"
#include "server/wire/feedback.h"
#include "server/wire/replies.h"

#include <string.h>

void stage_init(Stage *stage, const Wardrobe *wardrobe, const Lexicon *gestures, const Setup *setup,
                Steward *steward) {
    *stage =
        (Stage){wardrobe, gestures, setup, .steward = steward, .faces = standard_faces_create()};
    TAILQ_INIT(&stage->talkers);
    TAILQ_INIT(&stage->actors);
}

void stage_clear(Stage *stage) {
    standard_faces_destroy(stage->faces);
    free(stage->bookings.items);
}

/* A crowd should not blink in unison. The default character keeps the seed. */
static BmlOptions options_for(BmlOptions options, const char *name) {
    for (const char *letter = name; *letter && strcmp(name, DEFAULT_CHARACTER) != 0; letter++) {
        options.seed = chance_scramble(options.seed) ^ (unsigned char)*letter;
    }
    return options;
}

static void on_sound(void *context, const BmlSound *sound) {
    audience_play(&((Actor *)context)->audience, sound);
}

/* Faults go to the sender alone, as those of any message do. */
static void on_notice(void *context, const BmlNotice *notice) {
    Actor *actor = context;
    const Block *block = OWNER_OF(notice, BlockNotice, notice)->block;
    Packet *packet = reply_notice(notice);
    Client *sender = audience_find(&actor->audience, notice->sender);
    if (notice->kind == BML_SCHEDULED) {
        Packet *prediction = block->wants_xml ? feedback_prediction(block) : NULL;
        audience_announce(&actor->audience, notice->sender, packet, prediction);
        packet_release(prediction);
    } else if (sender && block->wants_xml) {
        client_warn_in_xml(sender, block->id, block_character_id(block),
                           (Issues){notice->issues, notice->issue_count}, FAULT_OTHER);
    } else if (sender) {
        sender->deliver(sender, packet, DELIVER_REPLY);
    }
    actor->has_failed |= notice->kind == BML_FAILED;
    packet_release(packet);
}

void actor_set_talking(Actor *actor, bool is_talker) {
    if (is_talker && !actor->is_talker) {
        TAILQ_INSERT_TAIL(&actor->stage->talkers, actor, talker_link);
    } else if (!is_talker && actor->is_talker) {
        TAILQ_REMOVE(&actor->stage->talkers, actor, talker_link);
    }
    actor->is_talker = is_talker;
}

static void dress(Actor *actor, const Costume *costume) {
    const Wardrobe *wardrobe = actor->stage->wardrobe;
    actor->has_changed = costume != NULL;
    costume = costume ? costume : wardrobe_find(wardrobe, actor->name);
    actor->costume = costume ? costume : wardrobe->costumes.items;
    const BmlRig *rig = bml_avatar_rig(actor->costume->avatar);
    actor->character =
        bml_character_create(rig, options_for(actor->stage->setup->character, actor->name));
    bml_character_set_life(actor->character, (float)actor->stage->setup->life);
    world_add(&character_timeline(actor->character)->world, &actor->stage->setup->world);
    bml_character_listen(actor->character, (BmlListener){on_sound, on_notice, actor});
    ARRAY_FOREACH(guise, wardrobe->guises) {
        bml_character_add_face(actor->character, guise->face);
    }
    actor->weights = memory_allocate_array((size_t)bml_rig_weight_count(rig), sizeof(float));
}

static void undress(Actor *actor) {
    Stage *stage = actor->stage;
    stage->prompted = stage->prompted == actor ? NULL : stage->prompted;
    actor_set_talking(actor, false);
    bml_character_destroy(actor->character);
    free(actor->weights);
}

void actor_init(Actor *actor, Stage *stage, const char *name) {
    *actor = (Actor){stage, name, .audience = audience_create(&stage->steward->metrics)};
    dress(actor, NULL);
    TAILQ_INSERT_TAIL(&stage->actors, actor, link);
    metric_add(&stage->steward->metrics, METRIC_CHARACTERS, 1);
}

void actor_clear(Actor *actor) {
    Stage *stage = actor->stage;
    steward_account(stage->steward, actor->held_bytes, 0);
    metric_add(&stage->steward->metrics, METRIC_CHARACTERS, -1);
    TAILQ_REMOVE(&stage->actors, actor, link);
    undress(actor);
}

void actor_film(Actor *actor, Client *client, BmlTime start) {
    audience_join(&actor->audience, client);
    audience_subscribe(&actor->audience, client, (Feed){.fps = actor->stage->setup->fps}, false,
                       start);
}

/* Whoever cuts a voice short is told how far it got, whoever sent it. */
static void report(Actor *actor, const BmlProgress *progress) {
    BmlHeard heard = !progress->behaviour && strcmp(progress->sync, "end") == 0
                         ? bml_character_heard(actor->character)
                         : (BmlHeard){0};
    Packet *packet = heard.has_voice ? reply_cut_short(progress, heard) : reply_progress(progress);
    const Block *block = character_reported_block(actor->character);
    Packet *feedback = block->wants_xml ? feedback_progress(block, progress) : NULL;
    audience_announce(&actor->audience, progress->sender, packet, feedback);
    packet_release(feedback);
    Client *other = actor->interrupter;
    if (progress->interrupted && heard.spoken > 0 && other &&
        (other->number == 0 || (other->number != progress->sender && !other->events))) {
        other->deliver(other, packet, DELIVER_REPLY);
    }
    packet_release(packet);
}

static void advance_character(Actor *actor, BmlTime time) {
    BmlProgress progress;
    while (bml_character_advance(actor->character, time, &progress)) {
        if (!LIST_EMPTY(&actor->audience.clients) || actor->interrupter) {
            report(actor, &progress);
        }
    }
    size_t held_bytes = bml_character_queue(actor->character).bytes;
    steward_account(actor->stage->steward, actor->held_bytes, held_bytes);
    actor->held_bytes = held_bytes;
}

static Packet *draw(Actor *actor, const Booking *booking) {
    const Feed *feed = &booking->client->feed;
    if (feed->guise) {
        BmlLayer layers[BML_MAX_LAYERS];
        int face = (int)(feed->guise - actor->stage->wardrobe->guises.items);
        bml_character_sample_face(actor->character, face, booking->time, layers);
        return layers_encode(feed->guise->encoder, booking->frame, booking->time, layers);
    }
    BmlPose pose;
    pose.weights = actor->weights;
    bml_character_sample(actor->character, booking->time, &pose);
    float hips[3];
    bml_character_sample_hips(actor->character, booking->time, hips);
    int weight_count = bml_rig_weight_count(bml_avatar_rig(actor->costume->avatar));
    return feed->is_binary
               ? binary_encode(weight_count, booking->frame, booking->time, &pose, hips)
               : frame_encode(actor->costume->encoder, booking->frame, booking->time, &pose, hips);
}

static void film(Actor *actor, const Booking *booking) {
    advance_character(actor, booking->time);
    Snapshot snapshot =
        snapshot_take(actor->character, actor->stage->faces, booking->time, actor->weights);
    booking->client->film(booking->client, actor->costume, &snapshot, actor->weights);
}

static void send_frames_before(Actor *actor, BmlTime limit) {
    Bookings *bookings = &actor->stage->bookings;
    Packet *packet = NULL;
    audience_book(&actor->audience, limit, bookings);
    ARRAY_FOREACH(booking, *bookings) {
        if (booking->client->film) {
            film(actor, booking);
            continue;
        }
        if (!packet || !bookings_share_packet(booking - 1, booking)) {
            packet_release(packet);
            advance_character(actor, booking->time);
            packet = draw(actor, booking);
        }
        booking->client->deliver(booking->client, packet, DELIVER_FRAME);
    }
    packet_release(packet);
}

void actor_advance(Actor *actor, BmlTime now) {
    send_frames_before(actor, now + 1);
    advance_character(actor, now);
}

void actor_catch_up(Actor *actor, BmlTime now) {
    send_frames_before(actor, now);
    advance_character(actor, now);
}

void actor_stop(Actor *actor, BmlTime now) {
    actor_catch_up(actor, now);
    bml_character_perform(actor->character, &(BmlMessage){.kind = MESSAGE_STOP}, 0);
    advance_character(actor, now);
}

/* Planned moves fit one body only. Only the targets, which are not the body's, are carried over. */
void actor_renew(Actor *actor, const Costume *costume, const Client *sender, BmlTime now) {
    const Costume *former = actor->costume;
    actor_stop(actor, now);
    World world = {0};
    if (costume) {
        world = character_timeline(actor->character)->world;
        character_timeline(actor->character)->world = (World){0};
    }
    undress(actor);
    dress(actor, costume);
    if (costume) {
        world_clear(&character_timeline(actor->character)->world);
        character_timeline(actor->character)->world = world;
    }
    Client *client = NULL;
    LIST_FOREACH(client, &actor->audience.clients, link) {
        if (client->feed.fps > 0 && !client->feed.guise && !client->film && client != sender &&
            actor->costume != former) {
            client->deliver(client, actor->costume->rig_reply, DELIVER_REPLY);
        }
    }
}

BmlTime actor_next_deadline(const Actor *actor) {
    return earlier(actor->audience.due, bml_character_next_event(actor->character));
}
