/* Times a timeline's blocks again as more becomes known of them. Each `now` is a time by which
 * every earlier event has been popped. */
#pragma once

#include "bml/timeline/queue.h"

/* When its voices can start, or BML_NEVER. */
BmlTime review_ready_time(const Block *block);
bool review_knows_length(const Block *block);

/* Whether any of its voices awaits input, or has work for a synthesizer or an aligner. */
bool review_awaits_audio(const Block *block);

/* Whether something that it requires has failed. */
bool review_lacks_required(const Block *block, Report *report);

/* About what it holds. */
size_t review_count_bytes(const Block *block);

/* Call it before the scheduler learns anything, so that it neither moves nor drops what has begun.
 */
void review_fix_begun(Block *block, BmlTime now);

/* Gives the block a new script from its scheduler. */
void review_solve(const Timeline *timeline, Block *block, BmlTime now, Report *report);

/* Call it when a queued block's voices or its solution have changed. */
void review_note_change(Timeline *timeline, Block *block);

/* Call it when the voices' deadlines may have moved. */
void review_deadlines(Timeline *timeline, BmlTime now);

/* Times every block that can now be timed. */
void review_all(Timeline *timeline, BmlTime now);
