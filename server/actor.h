/* An actor is a character with its clients: it answers their messages and sends them frames.
 * It knows neither sockets nor the wall clock, so `serve` and `render` both run on it. */
#pragma once

#include "bml/message.h"
#include "server/wardrobe.h"

#include <sys/queue.h>

/* What all actors share. Its owner frees the array. */
typedef struct {
    const Wardrobe *wardrobe;
    double fps; /* for subscribers that name none */
    ARRAY(struct Actor *) actors;
} Stage;

typedef enum { DELIVER_REPLY, DELIVER_FRAME } Delivery;

/* The owner sets `deliver`, which borrows the packet, and zeroes the rest. */
typedef struct Client {
    void (*deliver)(struct Client *client, Packet *packet, Delivery delivery);

    uint64_t number;  /* 0 unless it has joined */
    double fps;       /* 0 unless it has subscribed */
    const Mask *mask; /* the face that it watches; NULL for the body */
    bool events;
    int64_t next_frame;
    LIST_ENTRY(Client) link;
} Client;

typedef struct Actor {
    const Stage *stage;
    const char *name; /* borrowed */
    BmlOptions options;
    const Costume *costume;
    BmlCharacter *character;
    BmlPose pose;
    LIST_HEAD(, Client) clients;
    uint64_t last_client_number;
} Actor;

#define DEFAULT_CHARACTER "default"

/* Adds it to the stage, wearing the avatar that has its name, or else the first. An actor must not
 * be moved once initialised. Times are on its clock, and never go back. */
void actor_init(Actor *actor, Stage *stage, const char *name, BmlOptions options);
void actor_clear(Actor *actor);

/* Only a client that has joined gets progress, and may subscribe. Its blocks outlive it. */
void actor_join(Actor *actor, Client *client);
void actor_leave(Client *client);

/* Handles a message that arrives `now`, and replies. Returns false if the reply was an error, and
 * then the message has become an invalid one that says why. */
bool actor_receive(Actor *actor, Client *client, BmlMessage *message, BmlTime now);

/* Sends the progress up to `now`, and each subscriber the newest frame that is due. */
void actor_advance(Actor *actor, BmlTime now);

/* Interrupts every block. */
void actor_stop(Actor *actor, BmlTime now);

/* When actor_advance next has something to send or do, or BML_NEVER. */
BmlTime actor_next_deadline(const Actor *actor);
