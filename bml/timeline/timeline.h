/* The blocks of one character: their composition, and the events that they cause, in order of time.
 * queue.h draws the stages of a block. Times are on the character's clock. */
#pragma once

#include "bml/model/message.h"
#include "bml/timeline/queue.h"

typedef struct {
    enum {
        EVENT_START,
        EVENT_CUE,
        EVENT_END,
        EVENT_INTERRUPTED,
        EVENT_INTERNAL /* nothing to act on: a voice's deadline has come, or a cue was left out */
    } kind;
    BmlTime time;
    const Block *block; /* valid until the next pop; NULL for EVENT_INTERNAL */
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

/* Of a block that has been proposed, given what is known of those that it waits for. */
BmlTime timeline_earliest_end(const Timeline *timeline, const Block *block);

/* Removes the blocks that block_has_name matches, and returns how many. */
size_t timeline_stop(Timeline *timeline, BmlTime now, BlockName name);

/* The time of the next event, or BML_NEVER. */
BmlTime timeline_next(const Timeline *timeline);

/* Takes the next event, which must exist. At one instant, older blocks go first. */
Event timeline_pop(Timeline *timeline);

/* Frees the block that the last event ended, if it did. The next pop would too. */
void timeline_forget(Timeline *timeline);

/* The next block to start, or NULL. */
const Block *timeline_upcoming(const Timeline *timeline);
