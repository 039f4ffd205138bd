/* The clients of one character, and which frames are due to whom. */
#pragma once

#include "server/common/quotas.h"
#include "server/engine/catalog.h"
#include "server/protocol/replies.h"

#include <sys/queue.h>

typedef enum { DELIVER_REPLY, DELIVER_FRAME } Delivery;

/* What a subscriber watches. Those with the same share each encoded frame. */
typedef struct {
    double fps;                  /* 0 for nothing */
    const FaceEntry *face_entry; /* a 2D face; NULL for the body */
    bool is_binary;
} Feed;

/* The owner sets the first four members, and zeroes the rest. */
typedef struct Client {
    void (*deliver)(struct Client *client, Packet *packet, Delivery delivery); /* borrows it */
    bool is_file; /* it can neither acknowledge nor take binary frames */
    void (*hear)(struct Client *client, const BmlSound *sound); /* as it is; may be NULL */

    /* A client with this samples the character itself at each frame, and is delivered nothing. */
    void (*film)(struct Client *client, const AvatarEntry *avatar_entry,
                 const BmlCharacter *character, BmlTime time);

    uint64_t number; /* 0 unless it has joined */
    bool events, audio;
    Feed feed;
    int64_t next_frame;
    BmlTime due;          /* that frame's time; BML_NEVER while it is to get none */
    int64_t acknowledged; /* the last frame that it has seen; INT64_MAX if it does not say */
    int64_t gap_end, gap; /* the frame after its last pause, and how many that pause left out */
    LIST_ENTRY(Client) link;
} Client;

typedef struct {
    Client *client;
    int64_t frame;
    BmlTime time;
} DueFrame;

typedef ARRAY(DueFrame) DueFrames;

typedef struct {
    Metrics *metrics;
    LIST_HEAD(, Client) clients;
    uint64_t last_number;
    BmlTime due; /* no frame is due before this */
} Subscribers;

/* An audience must not be moved once it has clients. */
Subscribers subscribers_create(Metrics *metrics);

void subscribers_join(Subscribers *subscribers, Client *client);
void subscribers_leave(Subscribers *subscribers, Client *client);

/* Replaces the client's feed from `now` on. A zeroed feed is none. */
void subscribers_subscribe(Subscribers *subscribers, Client *client, Feed feed,
                           bool will_acknowledge, BmlTime now);

/* The client has seen that frame. */
void subscribers_acknowledge(Subscribers *subscribers, Client *client, int64_t frame, BmlTime now);

/* Fills `due_frames` with the frames that are due before `limit`, which the caller must deliver.
 * They are in order of time, with those that can share a packet together. */
void subscribers_book(Subscribers *subscribers, BmlTime limit, DueFrames *due_frames);

bool due_frames_share_packet(const DueFrame *a, const DueFrame *b);

/* Sends a slice of the voice to those that asked for it, and are not behind. */
void subscribers_play(const Subscribers *subscribers, const BmlSound *sound, uint64_t handle);

/* NULL if it has left. */
Client *subscribers_find(const Subscribers *subscribers, uint64_t number);

/* Sends a block's event to those that asked for events, except to `sender`, which may be NULL. */
void subscribers_broadcast(const Subscribers *subscribers, const Client *sender, Packet *packet);

/* Sends each line of BML 1.0's feedback as a message, and frees the text. */
void client_send_feedback(Client *client, char *lines);
