/* What happens to the voices of a timeline's blocks after they arrive: chunks, answers, deadlines
 * and pauses. Each `now` is a time by which every earlier event has been popped. */
#pragma once

#include "bml/timeline/deadlines.h"

/* For a block that is being proposed: asks the workers that answer at once. Returns false, with the
 * cause in `report`, if the block cannot be played. */
bool voices_begin(const Timeline *timeline, BmlTime now, Block *block, Report *report);

/* Gives a ticket to each of the block's voices that has a new kind of work. */
void voices_give_tickets(Timeline *timeline, Block *block);

/* The oldest open stream in a block that has the name. */
BlockVoice voices_find_stream(const Timeline *timeline, BlockName name);

/* The voice that still has the work that the ticket is for. */
BlockVoice voices_find_ticket(const Timeline *timeline, uint64_t ticket);

/* Adds a chunk that the stream accepts, and times whatever waited for it. */
void voices_feed(Timeline *timeline, BmlTime now, BlockVoice voice, const Chunk *chunk);

/* The same for an answer. Returns NULL, or why it cannot be added, which the caller frees. */
char *voices_answer(Timeline *timeline, BmlTime now, BlockVoice voice, const Chunk *chunk);

/* Tells the block's sender that the voice's worker has failed. A synthesizer's block is removed,
 * once it has played what it has. */
void voices_fail(Timeline *timeline, BmlTime now, BlockVoice voice, const char *cause);

/* Call it at the timeline's deadline. */
void voices_meet_deadline(Timeline *timeline, BmlTime now);

/* Frees what the voices of the block with that handle played long ago. */
void voices_free_played(Timeline *timeline, uint64_t handle);

/* Is told of each block whose voices have just been paused or resumed, before it is timed again. */
typedef void PauseListener(void *user, const Block *block);

/* Pauses the voices of the blocks that have the name, other than those that then wait their turn;
 * or resumes those of them that were paused last. Each returns how many blocks that was. */
size_t voices_pause(Timeline *timeline, BmlTime now, BlockName name, PauseListener *listener,
                    void *user);
size_t voices_resume(Timeline *timeline, BmlTime now, BlockName name, PauseListener *listener,
                     void *user);
