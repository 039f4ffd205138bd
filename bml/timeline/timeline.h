/* The blocks of one character: composition, and the events that they cause, in order of time.
 *
 *   submit ──► behind ──► unready ──► waiting (in order of start) ──► running (a heap) ──► freed
 *                └───────────┴─────────── stop, REPLACE ──┴──────────────┴──► removed ──► freed
 *
 * Most blocks go straight to waiting; pending.c has those whose times are not all known. A block
 * leaves by one event of kind END or INTERRUPTED, and is freed after it.
 */
#pragma once

#include "bml/model/message.h"
#include "bml/timeline/listener.h"

typedef struct {
    BlockList waiting, removed;
    BlockHeap running;
    BlockList behind;  /* APPENDs that follow a block whose end is not known */
    BlockList open;    /* the other blocks whose ends are not known, in order of arrival */
    BlockList unheard; /* those with a voice that is not complete, in order of arrival */
    size_t open_count, unheard_count;
    size_t unscheduled_size; /* of the plans of the blocks that are open or behind */

    /* So that no message has to walk a long queue. */
    BlockList by_age;        /* all but the removed */
    void *by_id, *by_handle; /* the same, as trees of <search.h> */
    BlockHeap by_end;        /* those of them whose ends are known */
    Block *
        last_merged; /* the last to be put in `waiting` other than at its tail, while it is there */

    Block *finished;      /* kept alive for the event last popped */
    BmlTime latest_end;   /* that is known */
    BmlTime patience_end; /* when the first voice will have been awaited for too long */
    uint64_t last_serial, last_ticket;
    uint64_t handle_base;      /* a block's handle is this plus its serial */
    uint64_t replacer;         /* the serial of a REPLACE whose end is not known, or 0 */
    size_t block_count, bytes; /* of those that have not been freed */
    TargetTable targets;
    Listener listener;
} Timeline;

typedef struct {
    enum {
        EVENT_START,
        EVENT_CUE,
        EVENT_END,
        EVENT_INTERRUPTED,
        EVENT_GAVE_UP /* on a voice */
    } kind;
    BmlTime time;
    const Block *block; /* valid until the next pop; NULL for EVENT_GAVE_UP */
    const Cue *cue;     /* for EVENT_CUE */
} Event;

/* A timeline must not be moved once initialised. */
void timeline_init(Timeline *timeline);
void timeline_clear(Timeline *timeline);

/* Each `now` below is a time by which every earlier event has been popped. */

/* Times a `behaviours` message as well as can be done yet, and changes nothing. Warnings go to
 * `report`; if none of it can be played, they are errors and the result is NULL. Pass the block to
 * timeline_submit or block_destroy before anything else is done to the timeline. */
Block *timeline_propose(Timeline *timeline, BmlTime now, const BmlMessage *message, uint64_t sender,
                        Report *report);
void timeline_submit(Timeline *timeline, BmlTime now, Block *block);

/* Removes the blocks that have the name. Returns how many that was. */
size_t timeline_stop(Timeline *timeline, BmlTime now, BlockName name);

/* A voice that is not complete. */
typedef struct {
    Block *block; /* NULL if there is none */
    VoicePlayback *playback;
} Awaited;

/* With that ticket; or for 0, the oldest stream in a block that has the name. */
Awaited timeline_find_awaited(const Timeline *timeline, uint64_t ticket, BlockName name);

/* The voice must not refuse the clip. */
void timeline_feed(Timeline *timeline, BmlTime now, Awaited awaited, const Chunk *chunk);

/* Tells the block's sender why, and removes it. */
void timeline_abandon(Timeline *timeline, BmlTime now, Block *block, const char *cause);

/* The time of the next event, or BML_NEVER. */
BmlTime timeline_next(const Timeline *timeline);

/* Takes the next event, which must exist. At one instant, older blocks go first. */
Event timeline_pop(Timeline *timeline);

/* Frees the block that the last event ended, if it did. The next pop would too. */
void timeline_forget(Timeline *timeline);

/* The next block to start, or NULL. */
const Block *timeline_upcoming(const Timeline *timeline);
