/* The clients of one character, and when each is due a frame. */
#pragma once

#include "server/common/quotas.h"
#include "server/engine/resources.h"
#include "server/protocol/replies.h"

#include <sys/queue.h>

typedef enum { DELIVER_REPLY, DELIVER_FRAME } Delivery;

/* The frames that a subscriber wants. Those with the same settings share each encoded frame. */
typedef struct {
    double fps;            /* 0 for no frames */
    const FaceEntry *face; /* a 2D face; NULL for the body */
    bool is_binary;
} FrameSettings;

/* Whatever sends messages to a character or gets its output: a connection, a file or a VMC sender.
 * The owner sets the first six members, and zeroes the rest. */
typedef struct Client {
    void (*deliver)(struct Client *client, Packet *packet, Delivery delivery); /* borrows it */
    bool is_file; /* it can neither acknowledge frames nor take binary ones */
    void (*on_sound)(struct Client *client, const BmlSound *sound); /* not encoded; may be NULL */
    void (*on_notice)(struct Client *client, const BmlNotice *notice); /* the same, of its blocks */

    /* If this is set, the client is delivered no packets, and samples each frame for itself. */
    void (*on_frame)(struct Client *client, const AvatarEntry *avatar,
                     const BmlCharacter *character, BmlTime time);

    bool is_watcher; /* its token does not let it change the character */

    uint64_t number; /* from subscribers_add; 0 for a POST, which is never added */
    bool events, audio, settings, outlines; /* as in `subscribe` */
    FrameSettings frames;
    int64_t next_frame;
    BmlTime due;          /* that frame's time; BML_NEVER if it is paused or wants none */
    int64_t acknowledged; /* its last acknowledged frame; INT64_MAX if it sends no `ack` */
    int64_t gap_end, gap; /* the first frame after its last pause, and how many were skipped */
    LIST_ENTRY(Client) link;
} Client;

typedef struct {
    Client *client;
    int64_t frame;
    BmlTime time;
} DueFrame;

typedef ARRAY(DueFrame) DueFrames;

/* At first `due` is BML_NEVER, and the rest is zero. It must not be moved once it has clients. */
typedef struct {
    LIST_HEAD(, Client) clients;
    uint64_t last_number;
    BmlTime due; /* no frame is due before this */
} Subscribers;

void subscribers_add(Subscribers *subscribers, Client *client);
void subscribers_remove(Subscribers *subscribers, Client *client);

/* Changes the client's frames from `now` on. Zeroed settings stop them. */
void subscribers_set_frames(Subscribers *subscribers, Client *client, FrameSettings frames,
                            bool will_acknowledge, BmlTime now);

/* Handles an `ack`, which may resume paused frames. */
void subscribers_acknowledge(Subscribers *subscribers, Client *client, int64_t frame, BmlTime now);

/* Fills `due_frames` with the frames that are due before `limit`, and counts them as sent. They are
 * in order of time, and those that can share a packet are adjacent. */
void subscribers_take_due_frames(Subscribers *subscribers, BmlTime limit, DueFrames *due_frames);

bool due_frames_share_packet(const DueFrame *a, const DueFrame *b);

/* Sends a slice of the voice to the clients that asked for audio and are not paused. */
void subscribers_send_audio(const Subscribers *subscribers, const BmlSound *sound, uint64_t handle);

/* NULL if that client has been removed. */
Client *subscribers_find(const Subscribers *subscribers, uint64_t number);

/* Sends a block's event to the clients that asked for events, but not to `sender`, if any. */
void subscribers_broadcast(const Subscribers *subscribers, const Client *sender, Packet *packet);

/* Sends each line of BML 1.0's feedback as a message, and frees the text. */
void client_send_feedback(Client *client, char *lines);
