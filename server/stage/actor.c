/* An actor's life and its clock. answers.c has its messages. */
#include "server/stage/actor.h"

#include "realizer/motion/chance.h"
#include "server/wire/binary.h"
#include "server/wire/replies.h"

#include <string.h>

void stage_init(Stage *stage, const Wardrobe *wardrobe, Steward *steward, double fps,
                BmlOptions options) {
    *stage = (Stage){wardrobe, steward, fps, .options = options};
    TAILQ_INIT(&stage->actors);
}

void stage_clear(Stage *stage) {
    free(stage->bookings.items);
}

/* A crowd should not blink in unison. The default character keeps the seed. */
static BmlOptions options_for(BmlOptions options, const char *name) {
    for (const char *letter = name; *letter && strcmp(name, DEFAULT_CHARACTER) != 0; letter++) {
        options.seed = chance_scramble(options.seed) ^ (unsigned char)*letter;
    }
    return options;
}

static void dress(Actor *actor, const Costume *costume) {
    const Wardrobe *wardrobe = actor->stage->wardrobe;
    actor->has_changed = costume != NULL;
    costume = costume ? costume : wardrobe_find(wardrobe, actor->name);
    actor->costume = costume ? costume : wardrobe->costumes.items;
    const BmlRig *rig = bml_avatar_rig(actor->costume->avatar);
    actor->character = bml_character_create(rig, options_for(actor->stage->options, actor->name));
    ARRAY_FOREACH(guise, wardrobe->guises) {
        bml_character_add_face(actor->character, guise->face);
    }
    actor->weights = memory_allocate_array((size_t)bml_rig_weight_count(rig), sizeof(float));
}

static void undress(Actor *actor) {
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

static void advance_character(Actor *actor, BmlTime time) {
    BmlProgress progress;
    while (bml_character_advance(actor->character, time, &progress)) {
        if (!LIST_EMPTY(&actor->audience.clients)) {
            Packet *packet = reply_progress(&progress);
            audience_announce(&actor->audience, progress.sender, packet);
            packet_release(packet);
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
    int weight_count = bml_rig_weight_count(bml_avatar_rig(actor->costume->avatar));
    return feed->is_binary
               ? binary_encode(weight_count, booking->frame, booking->time, &pose)
               : frame_encode(actor->costume->encoder, booking->frame, booking->time, &pose);
}

static void send_frames_before(Actor *actor, BmlTime limit) {
    Bookings *bookings = &actor->stage->bookings;
    Packet *packet = NULL;
    audience_book(&actor->audience, limit, bookings);
    ARRAY_FOREACH(booking, *bookings) {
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

/* Planned moves fit one body only, so nothing is carried over. */
void actor_renew(Actor *actor, const Costume *costume, const Client *sender, BmlTime now) {
    const Costume *former = actor->costume;
    actor_stop(actor, now);
    undress(actor);
    dress(actor, costume);
    Client *client = NULL;
    LIST_FOREACH(client, &actor->audience.clients, link) {
        if (client->feed.fps > 0 && !client->feed.guise && client != sender &&
            actor->costume != former) {
            client->deliver(client, actor->costume->rig_reply, DELIVER_REPLY);
        }
    }
}

BmlTime actor_next_deadline(const Actor *actor) {
    return earlier(actor->audience.due, bml_character_next_event(actor->character));
}
