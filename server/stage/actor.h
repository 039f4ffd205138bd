/* An actor is a character with its clients: it answers their messages and sends them frames.
 * It knows neither sockets nor the wall clock, so `serve` and `render` both run on it. */
#pragma once

#include "bml/message.h"
#include "server/stage/audience.h"

/* What all actors share. */
typedef struct {
    const Wardrobe *wardrobe;
    Steward *steward;
    double fps; /* for subscribers that name none */
    BmlOptions options;
    TAILQ_HEAD(, Actor) actors;
    Bookings bookings; /* scratch */
} Stage;

/* A stage must not be moved once initialised. Clear it after its actors. */
void stage_init(Stage *stage, const Wardrobe *wardrobe, Steward *steward, double fps,
                BmlOptions options);
void stage_clear(Stage *stage);

typedef struct Actor {
    Stage *stage;
    const char *name; /* borrowed */
    const Costume *costume;
    BmlCharacter *character;
    float *weights; /* scratch */
    Audience audience;
    size_t held_bytes; /* by its blocks, as the steward has been told */
    bool has_changed;  /* for good: a new actor of its name would not look the same */
    TAILQ_ENTRY(Actor) link;
} Actor;

#define DEFAULT_CHARACTER "default"

/* Adds it to the stage, wearing the avatar that has its name, or else the first. An actor must not
 * be moved once initialised. Times are on its clock, and never go back. */
void actor_init(Actor *actor, Stage *stage, const char *name);
void actor_clear(Actor *actor);

/* Handles a message that arrives `now`, and replies. Returns false if the reply was an error, and
 * then the message has become an invalid one that says why. Only a client that has joined the
 * audience gets progress, and may subscribe. Its blocks outlive it. */
bool actor_receive(Actor *actor, Client *client, BmlMessage *message, BmlTime now);

/* Sends the progress up to `now`, and the frames that are due. */
void actor_advance(Actor *actor, BmlTime now);

/* The same, but a frame of this very instant waits, so that it can show what happens now. */
void actor_catch_up(Actor *actor, BmlTime now);

/* Interrupts every block. */
void actor_stop(Actor *actor, BmlTime now);

/* Stops, and starts afresh in `costume`, or for NULL in the one that it began in. Subscribers to
 * the body get the rig, but for `sender`. */
void actor_renew(Actor *actor, const Costume *costume, const Client *sender, BmlTime now);

/* When actor_advance next has something to send or do, or BML_NEVER. */
BmlTime actor_next_deadline(const Actor *actor);
