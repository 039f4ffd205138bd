/* An actor is a character with its clients: it answers their messages and sends them frames.
 * It knows neither sockets nor the wall clock, so `serve` and `render` both run on it. */
#pragma once

#include "bml/message.h"
#include "server/journal/recording.h"
#include "server/stage/audience.h"

/* What all actors share. */
typedef struct {
    const Wardrobe *wardrobe;
    const Lexicon *gestures;
    const Setup *setup; /* its fps is for subscribers that name none */
    Steward *steward;
    struct StandardFaces *faces;
    TAILQ_HEAD(, Actor) actors;
    TAILQ_HEAD(, Actor) talkers; /* those that may have a text for the voice, in turn */
    struct Actor *prompted;      /* whose sentence the voice is making, while it is still wanted */
    Bookings bookings;           /* scratch */
} Stage;

/* A stage must not be moved once initialised. Clear it after its actors. */
void stage_init(Stage *stage, const Wardrobe *wardrobe, const Lexicon *gestures, const Setup *setup,
                Steward *steward);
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
    bool has_failed;   /* a block has, after it was accepted */
    bool is_talker;
    Client *interrupter; /* whose message is being handled, or NULL */
    TAILQ_ENTRY(Actor) link, talker_link;
} Actor;

#define DEFAULT_CHARACTER "default"

/* Adds it to the stage, wearing the avatar that has its name, or else the first. An actor must not
 * be moved once initialised. Times are on its clock, and never go back. */
void actor_init(Actor *actor, Stage *stage, const char *name);
void actor_clear(Actor *actor);

/* Joins a client that has `film`, and subscribes it at the stage's rate from `start` on. */
void actor_film(Actor *actor, Client *client, BmlTime start);

/* Handles a message that arrives `now`, and replies. Returns false if the reply was an error, and
 * then the message has become an invalid one that says why. Only a client that has joined the
 * audience gets progress, and may subscribe. Its blocks outlive it. */
bool actor_receive(Actor *actor, Client *client, BmlMessage *message, BmlTime now);

/* Gives the voice with that ticket its next sentence: a chunk, or an invalid message that says why
 * there is none. Returns false if its block was ended instead, and then the message says why. */
bool actor_voice(Actor *actor, BmlMessage *message, BmlTime now);

/* Puts it last among the stage's talkers, unless it is one already, or takes it off. */
void actor_set_talking(Actor *actor, bool is_talker);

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
