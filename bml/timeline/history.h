/* What a character remembers of blocks that have ended, so that references to them still work. */
#pragma once

#include "bml/timeline/block.h"

/* The oldest blocks are forgotten to keep within these. Of one block, the behaviours, marks and
 * words that do not fit are left out. */
enum { MAX_PAST_BLOCKS = 16, MAX_HISTORY_BYTES = 16 * 1024, MAX_PAST_BLOCK_BYTES = 8 * 1024 };

typedef struct {
    char *id;
    BehaviourKind kind;
    BmlTime sync[SYNC_COUNT]; /* from the block's start */
    Marks *marks;             /* of a voice, with times from the behaviour's start; or NULL */
} PastBehaviour;

typedef struct {
    uint64_t handle;
    char *id;
    BmlTime start, end;              /* on the character's clock */
    bool was_stopped;                /* at `end`, so that later points never came */
    bool is_partial;                 /* something did not fit */
    ARRAY(PastBehaviour) behaviours; /* those with ids */
    size_t bytes;
} PastBlock;

/* In the order in which they ended. Zeroed, it is empty and holds no memory. */
typedef ARRAY(PastBlock) History;

/* Copies what it needs from a block that has run. */
void history_add(History *history, const Block *block, bool was_stopped);
void history_clear(History *history);

/* As block_points does. */
PointSet past_block_points(const PastBlock *past, const char *id);
