/* An actor is a character with its clients: it answers their messages and sends them frames.
 * It knows neither sockets nor the wall clock, so `serve` and `render` both run on it. */
#pragma once

#include "server/engine/recording.h"
#include "server/engine/subscribers.h"
#include "server/protocol/request.h"
#include "server/protocol/route.h"

/* What all actors share. */
typedef struct {
    const Catalog *catalog;
    const BmlContext *context;
    const Setup *setup; /* its fps is for subscribers that name none */
    Quotas *quotas;
    TAILQ_HEAD(, Instance) instances;
    TAILQ_HEAD(, Instance) talkers; /* those that may have a text for the voice, in turn */
    struct Instance *prompted; /* whose sentence the voice is making, while it is still wanted */
    DueFrames due_frames;      /* scratch */
} Engine;

/* A stage must not be moved once initialised. Clear it after its actors. */
void engine_init(Engine *engine, const Catalog *catalog, const BmlContext *context,
                 const Setup *setup, Quotas *quotas);
void engine_clear(Engine *engine);

typedef struct Instance {
    Engine *engine;
    const char *name; /* borrowed */
    const AvatarEntry *avatar_entry;
    BmlCharacter *character;
    BmlTime now;    /* that the character was last advanced to */
    float *weights; /* scratch */
    Subscribers subscribers;
    size_t held_bytes; /* by its blocks, as the steward has been told */
    bool has_changed;  /* for good: a new actor of its name would not look the same */
    bool has_failed;   /* a block has, after it was accepted */
    bool is_talker;
    Cause refusal;       /* why its quotas refused the request being handled, or "" */
    Client *interrupter; /* whose message is being handled, or NULL */
    TAILQ_ENTRY(Instance) link, talker_link;
} Instance;

/* Adds it to the stage, wearing the avatar that has its name, or else the first. An actor must not
 * be moved once initialised. Times are on its clock, and never go back. */
void instance_init(Instance *instance, Engine *engine, const char *name);
void instance_clear(Instance *instance);

/* Joins a client that has `film`, and subscribes it at the stage's rate from `start` on. */
void instance_film(Instance *instance, Client *client, BmlTime start);

/* Gives the speech with that ticket its next sentence: the text of a `chunk`, or else a `failure`.
 * Returns NULL, or why the speech's block was ended instead; that is valid until the next call. */
const char *instance_add_sentence(Instance *instance, uint64_t ticket, const char *chunk,
                                  const char *failure, BmlTime now);

/* What the library gives back with a block's events: who sent it, and whether it gets XML. */
static inline uint64_t sender_of(const Client *client, bool wants_xml) {
    return client->number << 1 | wants_xml;
}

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
