/* How much of what a block had to say was said. */
#pragma once

#include "bml/timeline/block.h"

/* Whether another speech took the mouth from one of its own. */
bool block_was_talked_over(const Block *block);

/* For a block that has ended. The caller frees `words`; `word` lasts as long as the block. */
BmlHeard block_heard(const Block *block);
