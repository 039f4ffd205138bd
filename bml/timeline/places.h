/* What timeline.c and pending.c need of each other. */
#pragma once

#include "bml/timeline/timeline.h"

/* ---- timeline.c ---- */

/* For a block whose start has become known. */
void timeline_enqueue(Timeline *timeline, Block *block);

/* For one whose end has. */
void timeline_note_end(Timeline *timeline, BmlTime now, Block *block);

void timeline_remove(Timeline *timeline, BmlTime now, Block *block);

/* ---- pending.c ---- */

/* Gives a proposed block its plan and its first times. Returns false if it cannot be played. */
bool pending_prepare(Timeline *timeline, BmlTime now, Block *block, Report *report);

void pending_admit(Timeline *timeline, BmlTime now, Block *block);

/* Takes the block off whichever of these lists it is on. */
void pending_forget(Timeline *timeline, Block *block);

/* Moves on every block that something new has freed. */
void pending_review(Timeline *timeline, BmlTime now);

/* Call it when a voice has started, or the open blocks have changed. */
void pending_find_patience_end(Timeline *timeline);

/* Ends the first voice that has been awaited for too long. */
void pending_give_up(Timeline *timeline, BmlTime now);
