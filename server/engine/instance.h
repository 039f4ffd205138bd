/* An actor is a character with its clients: it answers their messages and sends them frames.
 * It knows neither sockets nor the wall clock, so `serve` and `render` both run on it. */
#pragma once

#include "bml/model/message.h"
#include "server/engine/subscribers.h"
#include "server/journal/recording.h"

/* What all actors share. */
typedef struct {
    const Catalog *catalog;
    const Lexicon *gestures;
    const Setup *setup; /* its fps is for subscribers that name none */
    Quotas *quotas;
    TAILQ_HEAD(, Instance) instances;
    TAILQ_HEAD(, Instance) talkers; /* those that may have a text for the voice, in turn */
    struct Instance *prompted; /* whose sentence the voice is making, while it is still wanted */
    DueFrames due_frames;      /* scratch */
} Engine;

/* A stage must not be moved once initialised. Clear it after its actors. */
void engine_init(Engine *engine, const Catalog *catalog, const Lexicon *gestures,
                 const Setup *setup, Quotas *quotas);
void engine_clear(Engine *engine);

typedef struct Instance {
    Engine *engine;
    const char *name; /* borrowed */
    const AvatarEntry *avatar_entry;
    BmlCharacter *character;
    float *weights; /* scratch */
    Subscribers subscribers;
    size_t held_bytes; /* by its blocks, as the steward has been told */
    bool has_changed;  /* for good: a new actor of its name would not look the same */
    bool has_failed;   /* a block has, after it was accepted */
    bool is_talker;
    Client *interrupter; /* whose message is being handled, or NULL */
    TAILQ_ENTRY(Instance) link, talker_link;
} Instance;

#define DEFAULT_CHARACTER "default"

/* Adds it to the stage, wearing the avatar that has its name, or else the first. An actor must not
 * be moved once initialised. Times are on its clock, and never go back. */
void instance_init(Instance *instance, Engine *engine, const char *name);
void instance_clear(Instance *instance);

/* Joins a client that has `film`, and subscribes it at the stage's rate from `start` on. */
void instance_film(Instance *instance, Client *client, BmlTime start);

/* Handles a message that arrives `now`, and replies. Returns false if the reply was an error, and
 * then the message has become an invalid one that says why. Only a client that has joined the
 * audience gets progress, and may subscribe. Its blocks outlive it. */
bool instance_receive(Instance *instance, Client *client, BmlMessage *message, BmlTime now);

/* Gives the voice with that ticket its next sentence: a chunk, or an invalid message that says why
 * there is none. Returns false if its block was ended instead, and then the message says why. */
bool instance_voice(Instance *instance, BmlMessage *message, BmlTime now);

/* Puts it last among the stage's talkers, unless it is one already, or takes it off. */
void instance_set_talking(Instance *instance, bool is_talker);

/* Sends the progress up to `now`, and the frames that are due. */
void instance_advance(Instance *instance, BmlTime now);

/* The same, but a frame of this very instant waits, so that it can show what happens now. */
void instance_catch_up(Instance *instance, BmlTime now);

/* Interrupts every block. */
void instance_stop(Instance *instance, BmlTime now);

/* Stops, and starts afresh in `avatar_entry`, or for NULL in the one that it began in. Subscribers
 * to the body get the rig, but for `sender`. */
void instance_renew(Instance *instance, const AvatarEntry *avatar_entry, const Client *sender,
                    BmlTime now);

/* When instance_advance next has something to send or do, or BML_NEVER. */
BmlTime instance_next_deadline(const Instance *instance);
