/* Blocks whose times depend on audio that has yet to come: their own audio, or that of a block
 * which they follow or refer to. Each `now` is a time by which every earlier event has been popped.
 */
#pragma once

#include "bml/timeline/queue.h"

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

/* ---- For timeline.c ---- */

/* Gives a proposed block its first times, and a scheduler if it needs one. Returns false if the
 * block cannot be played. */
bool pending_prepare(Timeline *timeline, BmlTime now, Block *block, Report *report);

/* Puts a block that has been added to the queue on the lists that its times call for. */
void pending_admit(Timeline *timeline, BmlTime now, Block *block);

/* Times every block that can now be timed. Call it when blocks have been removed. */
void pending_review(Timeline *timeline, BmlTime now);

/* Updates `timeout`. Call it when the open blocks have changed. */
void pending_update_timeout(Timeline *timeline);

/* Ends the first voice that has been awaited for too long. */
void pending_time_out(Timeline *timeline, BmlTime now);
