/* The blocks of one character: composition, and the events that they cause, in order of time.
 *
 *   submit ──► waiting (in order of start) ──► running (a heap, by next event) ──► freed
 *                   └───────── stop, REPLACE ─────────┴──► removed ──► freed
 *
 * A block leaves by one event of kind END or INTERRUPTED, and is freed after it.
 */
#pragma once

#include "bml/block.h"

typedef struct {
    BlockList waiting, removed;
    BlockHeap running;

    /* So that no message has to walk a long queue. */
    BlockHeap by_end; /* the waiting and running blocks */
    void *by_id;      /* the same, as a tree of <search.h> */
    Block *
        last_merged; /* the last to be put in `waiting` other than at its tail, while it is there */

    Block *finished;    /* kept alive for the event last popped */
    BmlTime latest_end; /* of the waiting and running blocks */
    uint64_t last_serial;
    size_t block_count, bytes; /* of those that have not been freed */
} Timeline;

typedef struct {
    enum { EVENT_START, EVENT_CUE, EVENT_END, EVENT_INTERRUPTED } kind;
    BmlTime time;
    const Block *block; /* valid until the next pop */
    const Cue *cue;     /* for EVENT_CUE */
} Event;

/* A timeline must not be moved once initialised. */
void timeline_init(Timeline *timeline);
void timeline_clear(Timeline *timeline);

/* Schedules a block that arrives at `now`, when every earlier event has been popped.
 * Retains `script` and copies `id`; without one, the block is named after its serial. */
const Block *timeline_submit(Timeline *timeline, BmlTime now, Script *script,
                             Composition composition, const char *id, uint64_t sender);

/* Removes the blocks called `id`, or all of them for NULL. Returns how many that was. */
size_t timeline_stop(Timeline *timeline, BmlTime now, const char *id);

/* The time of the next event, or BML_NEVER. */
BmlTime timeline_next(const Timeline *timeline);

/* Takes the next event, which must exist. At one instant, older blocks go first. */
Event timeline_pop(Timeline *timeline);

/* Frees the block that the last event ended, if it did. The next pop would too. */
void timeline_forget(Timeline *timeline);

/* The next block to start, or NULL. */
const Block *timeline_upcoming(const Timeline *timeline);
