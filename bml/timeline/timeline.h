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
        EVENT_INTERNAL /* nothing to act on: a voice has timed out, or a cue was left out */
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

/* Removes the blocks that block_has_name matches, and returns how many. */
size_t timeline_stop(Timeline *timeline, BmlTime now, BlockName name);

/* A voice that is not complete. */
typedef struct {
    Block *block; /* NULL if there is none */
    VoicePlayback *playback;
} PendingVoice;

/* The voice with that ticket; or for 0, the oldest stream in a block that has the name. */
PendingVoice timeline_find_voice(const Timeline *timeline, uint64_t ticket, BlockName name);

/* Adds a chunk to the voice, which must not refuse it, and times whatever waited for it. */
void timeline_feed(Timeline *timeline, BmlTime now, PendingVoice awaited, const Chunk *chunk);

/* Tells the block's sender the cause, and removes the block. */
void timeline_abandon(Timeline *timeline, BmlTime now, Block *block, const char *cause);

/* The time of the next event, or BML_NEVER. */
BmlTime timeline_next(const Timeline *timeline);

/* Takes the next event, which must exist. At one instant, older blocks go first. */
Event timeline_pop(Timeline *timeline);

/* Frees the block that the last event ended, if it did. The next pop would too. */
void timeline_forget(Timeline *timeline);

/* The next block to start, or NULL. */
const Block *timeline_upcoming(const Timeline *timeline);
