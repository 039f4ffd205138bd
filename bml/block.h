/* A script as one character plays it, and the lists and heaps that hold those. */
#pragma once

#include "bml/script.h"

#include <sys/queue.h>

typedef enum { BY_NEXT_EVENT, BY_LATEST_END, BLOCK_ORDER_COUNT } BlockOrder;

typedef struct Block {
    uint64_t serial; /* counts from 1, in order of arrival */
    uint64_t sender;
    char *id;
    Script *script;
    BmlTime start, end; /* on the character's clock; a removed block ends when it was removed */
    size_t next_cue;
    bool has_started;
    size_t places[BLOCK_ORDER_COUNT]; /* in the heap of each order that holds it */
    TAILQ_ENTRY(Block) link;
} Block;

typedef TAILQ_HEAD(BlockList, Block) BlockList;

/* Retains `script` and copies `id`; without one, the block is named after its serial. */
Block *block_create(uint64_t serial, Script *script, const char *id, uint64_t sender);
void block_destroy(Block *block);

/* About what it holds. */
size_t block_bytes(const Block *block);

/* NULL once only its end is left. */
const Cue *block_next_cue(const Block *block);
BmlTime block_next_time(const Block *started);

/* It does not own its blocks, and holds no memory while it is empty. */
typedef struct {
    BlockOrder order;
    ARRAY(Block *) blocks;
} BlockHeap;

/* NULL if it is empty. */
static inline Block *heap_first(const BlockHeap *heap) {
    return heap->blocks.count ? heap->blocks.items[0] : NULL;
}

void heap_add(BlockHeap *heap, Block *block);
void heap_remove(BlockHeap *heap, Block *block);

/* Call it when what orders the block has changed. */
void heap_reorder(BlockHeap *heap, Block *block);
