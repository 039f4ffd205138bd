/* What a character's status and a block's outline share. */
#pragma once

#include "bml/timeline/block.h"

#include <cJSON.h>

/* Adds the block's id, handle, composition, start and end to `object`. */
void status_describe_block(cJSON *object, const Block *block);
