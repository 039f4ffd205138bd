/* The lists and indexes that hold one character's blocks, and the moves between them.
 *
 *   submit ──► blocked ──► unready ──► waiting (in order of start) ──► running (a heap) ──► freed
 *                 └───────────┴─────────── stop, REPLACE ──┴──────────────┴──► removed ──► freed
 *
 * Most blocks go straight to waiting. A block leaves by one event of kind END or INTERRUPTED, and
 * is freed after that event. All times are on the character's clock. */
#pragma once

#include "bml/timeline/history.h"

typedef struct {
    BlockList waiting, removed;
    BlockHeap running;
    BlockList blocked;        /* those that take their turns after a block whose end is not known */
    BlockList open;           /* the other blocks whose ends are not known, in order of arrival */
    BlockList awaiting_audio; /* those that await audio, in order of arrival */
    size_t open_count, awaiting_audio_count;
    size_t unscheduled_size; /* the sizes of the schedulers of blocks that are open or blocked */
    BmlTime blocked_length;  /* the least time that the blocked ones will take */

    /* Indexes of all but the removed blocks, so that no message has to walk a long queue. */
    BlockList by_age;
    BlockList configuring;         /* those that set the dominant hand, in order of arrival */
    void *by_id, *by_handle;       /* trees of <search.h> */
    BlockHeap by_end, by_handover; /* those whose ends are known */
    Block *last_merged; /* the last that joined `waiting` before its tail, while it is there */

    uint64_t hand_takers[2]; /* the serial of the latest CONTINUE to move the left, and the right */
    History history;
    ARRAY(DominantChange) dominant_changes; /* the latest few that have happened */
    Side first_dominant;                    /* before those */

    Block *finished;    /* kept alive for the event that was popped last */
    BmlTime latest_end; /* of those that are known */
    BmlTime deadline;   /* the first of its voices'; see deadlines.h */
    uint64_t last_serial, last_ticket;
    uint64_t handle_base;      /* a block's handle is this plus its serial */
    uint64_t replacer;         /* the serial of a REPLACE whose end is not known, or 0 */
    size_t block_count, bytes; /* of the blocks that have not been freed */
    TargetTable targets;
    VoiceChoice usual_voice;
    Listener listener;
} Timeline;

/* Takes over a new block, and enters it in the indexes. */
void queue_add(Timeline *timeline, Block *block);

/* A block with that name, which gives a handle or an id; or NULL. */
Block *queue_find(const Timeline *timeline, BlockName name);

/* The turn that follows every block whose end is known. Its times may have passed. */
Turn queue_next_turn(const Timeline *timeline);

/* Each of these puts the block on that list, or takes it off, unless it is so already. */
void queue_set_open(Timeline *timeline, Block *block, bool is_open);
void queue_set_awaits_audio(Timeline *timeline, Block *block, bool awaits_audio);

/* Puts a new block last among the blocked ones, or takes any block from them. */
void queue_block(Timeline *timeline, Block *block);
void queue_unblock(Timeline *timeline, Block *block);

/* For a block whose end is no longer known. Those that follow it in turn are blocked again. */
void queue_reopen(Timeline *timeline, BmlTime now, Block *block);

/* Call these when the block's start, and its end, have become known. The end of a REPLACE removes
 * the blocks that were queued to start before it. */
void queue_note_start(Timeline *timeline, Block *block);
void queue_note_end(Timeline *timeline, BmlTime now, Block *block);

/* Moves a waiting block to the running ones. */
void queue_run(Timeline *timeline, Block *block);

/* Takes a running block that has reached its end off every list. The caller frees it. */
void queue_finish(Timeline *timeline, Block *block);

/* These move blocks to `removed`, and return how many. `name` gives a handle or an id. */
void queue_remove(Timeline *timeline, BmlTime now, Block *block);
size_t queue_remove_named(Timeline *timeline, BmlTime now, BlockName name);

/* Those that are running or due, that start before `time`, or whose times are not known. */
size_t queue_remove_before(Timeline *timeline, BmlTime now, BmlTime time);
