/* How much of what a block had to say was said. */
#pragma once

#include "bml/timeline/block.h"

/* For a block that has ended. The caller frees `words`; `word` lasts as long as the block. */
BmlHeard block_heard(const Block *block);
