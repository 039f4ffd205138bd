/* An instance is a character together with its clients: it sends them frames, events and audio.
 * It uses neither sockets nor the wall clock, so `serve` and `render` both run on it. */
#pragma once

#include "server/engine/subscribers.h"
#include "server/engine/updates.h"
#include "server/protocol/request.h"

/* What all instances share. Its owner frees `due_frames` after clearing the instances. */
typedef struct {
    const Resources *resources;
    TAILQ_HEAD(, Instance) instances;
    DueFrames due_frames; /* scratch */
    const cJSON *voices;  /* for `list`; NULL outside the daemon */
} Engine;

typedef struct Instance {
    Engine *engine;
    const char *name; /* borrowed */
    const AvatarEntry *avatar;
    bool is_avatar_chosen; /* by an `avatar` message without `unlessChosen` */
    BmlCharacter *character;
    BmlTime now;    /* the time that the character was last advanced to */
    float *weights; /* scratch */
    Subscribers subscribers;
    Updates updates;
    size_t held_bytes;   /* its blocks' memory, as last reported to the quotas */
    bool has_changed;    /* it has had a shift, a target or the like, which reclaiming would lose */
    bool has_failed;     /* a block has failed after being accepted */
    ErrorText refusal;   /* why the quotas refused the request being handled, or "" */
    Client *interrupter; /* the sender of the request being handled, or NULL */
    TAILQ_ENTRY(Instance) link;
} Instance;

/* Adds the instance to the engine, with the avatar that has its name, or else the first. It must
 * not be moved afterwards. All times below are on its own clock, and must never decrease. */
void instance_init(Instance *instance, Engine *engine, const char *name);
void instance_clear(Instance *instance);

/* Handles a request that arrives `now`, and replies. Returns false if the reply was an error; the
 * request's issues then say why. Only a client that was added to the subscribers gets progress, and
 * may subscribe. Its blocks go on playing after it is removed. See handlers.c. */
bool instance_receive(Instance *instance, Client *client, Request *request, BmlTime now);

/* Whether a valid `behaviours` message would be accepted now. It is not played. */
bool instance_would_accept(Instance *instance, const BmlMessage *block);

/* Adds a client that has `on_frame`, which is called at the engine's frame rate from `start` on. */
void instance_add_sampler(Instance *instance, Client *client, BmlTime start);

/* Answers the request with that ticket by the text of a `chunk`, or else by a `failure`. Returns
 * NULL, or why it counts as a failure; that is valid until the next call. */
const char *instance_answer(Instance *instance, uint64_t ticket, const char *chunk,
                            const char *failure, BmlTime now);

/* The `sender` that libbml returns with a block's events: the client, and whether it gets XML. */
static inline uint64_t sender_of(const Client *client, bool wants_xml) {
    return client->number << 1 | wants_xml;
}

/* Sends the progress up to `now`, and the frames that are due. */
void instance_advance(Instance *instance, BmlTime now);

/* The same, but holds back a frame that is due exactly `now`, so that it can show a change made
 * now. */
void instance_catch_up(Instance *instance, BmlTime now);

/* Interrupts every block. */
void instance_stop(Instance *instance, BmlTime now);

/* Interrupts every block, and replaces the character by a new one in `avatar` that has the same
 * targets. For NULL, the new one is as instance_init makes it. If the avatar changes, the body's
 * subscribers other than `sender` get the new `rig`. */
void instance_reset(Instance *instance, const AvatarEntry *avatar, const Client *sender,
                    BmlTime now);

/* When instance_advance next has something to send or do, or BML_NEVER. */
BmlTime instance_next_deadline(const Instance *instance);
