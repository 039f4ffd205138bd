/* What a block's scheduler needs from the blocks that arrived before it: the times of their points,
 * the parts of the body that they use, and the dominant hand that they leave in force. */
#pragma once

#include "bml/timeline/queue.h"

/* Looks up the times in other blocks that `block` still needs. Returns whether one was found or a
 * behaviour failed. */
bool earlier_bind(const Timeline *timeline, Block *block, Report *report);

/* Applies conflicts_settle to the block's last solution, and returns what that does. */
bool earlier_settle_conflicts(const Timeline *timeline, Block *block, Report *report);
