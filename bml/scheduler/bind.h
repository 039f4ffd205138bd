/* Resolves the names in a block: its targets, and the points that its pins refer to. A task that
 * names something that does not exist fails, with a warning. */
#pragma once

#include "bml/model/targets.h"
#include "bml/scheduler/task.h"

/* Looks for a point in other blocks: in the block of the `last` match if there was one, and
 * otherwise in whichever block the reference means. */
typedef Match (*BlockSearch)(const void *context, const Reference *reference, Match last);

/* Creates the tasks' bindings and their order. Under JSON's rules, a cycle of references fails. */
void bind_all(Scheduler *scheduler, const char *block_id, const TargetTable *targets,
              Report *report);

/* Looks again for the block's own points that were awaited, since a stream may have brought them.
 * Returns how many references are to a word or mark whose time in its voice is still not known. */
size_t bind_words(Scheduler *scheduler, Report *report);

/* Whether a time in another block is still needed. */
bool bind_awaits_other_blocks(const Scheduler *scheduler);

/* Searches for those times; with no `search`, there are no other blocks. Returns whether one was
 * found or a task failed. */
bool bind_other_blocks(Scheduler *scheduler, BlockSearch search, const void *context,
                       Report *report);

/* Forgets the times after `now` that were found in other blocks for which `has_moved` holds, so
 * that they are looked for again. Returns whether there were any. */
bool bind_forget_times(Scheduler *scheduler, BmlTime now,
                       bool (*has_moved)(const void *context, uint64_t handle),
                       const void *context);
