#include "bml/timeline/block.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

Block *block_create(uint64_t serial, Script *script, const char *id, uint64_t sender) {
    char automatic_id[sizeof "block-18446744073709551615"];
    snprintf(automatic_id, sizeof automatic_id, "block-%" PRIu64, serial);
    Block *block = memory_allocate(sizeof *block);
    block->serial = serial;
    block->sender = sender;
    block->id = memory_copy_text(id ? id : automatic_id);
    block->script = script_retain(script);
    block_weigh(block);
    return block;
}

void block_weigh(Block *block) {
    block->bytes = sizeof *block + strlen(block->id) + block->script->bytes +
                   (block->scheduler ? scheduler_bytes(block->scheduler) : 0);
}

void block_revise(Block *block, Script *script, BmlTime now) {
    script_release(block->script);
    block->script = script;
    block->next_cue = 0;
    while (block->stage == STAGE_RUNNING && block_next_cue(block) &&
           block_next_time(block) <= now) {
        block->next_cue++;
    }
}

int block_compare_ids(const void *first, const void *second) {
    const Block *a = first;
    const Block *b = second;
    int order = strcmp(a->id, b->id);
    return order || !a->serial || !b->serial ? order : COMPARE(a->serial, b->serial);
}

int block_compare_handles(const void *first, const void *second) {
    return COMPARE(((const Block *)first)->handle, ((const Block *)second)->handle);
}

void block_destroy(Block *block) {
    script_release(block->script);
    scheduler_destroy(block->scheduler);
    free(block->id);
    free(block);
}

const Cue *block_next_cue(const Block *block) {
    const Script *script = block->script;
    return block->next_cue < script->cues.count ? &script->cues.items[block->next_cue] : NULL;
}

BmlTime block_next_time(const Block *started) {
    const Cue *cue = block_next_cue(started);
    return cue ? started->start + cue->time : started->end;
}

/* ---- Heaps ---- */

static bool precedes(const BlockHeap *heap, const Block *a, const Block *b) {
    if (heap->order == BY_LATEST_END) {
        return a->end > b->end;
    }
    BmlTime first = block_next_time(a);
    BmlTime second = block_next_time(b);
    return first != second ? first < second : a->serial < b->serial;
}

static void put(BlockHeap *heap, size_t place, Block *block) {
    heap->blocks.items[place] = block;
    block->places[heap->order] = place;
}

void heap_reorder(BlockHeap *heap, Block *block) {
    Block **blocks = heap->blocks.items;
    size_t count = heap->blocks.count;
    size_t place = block->places[heap->order];
    for (; place > 0 && precedes(heap, block, blocks[(place - 1) / 2]); place = (place - 1) / 2) {
        put(heap, place, blocks[(place - 1) / 2]);
    }
    for (size_t child = 2 * place + 1; child < count; place = child, child = 2 * place + 1) {
        child += child + 1 < count && precedes(heap, blocks[child + 1], blocks[child]);
        if (!precedes(heap, blocks[child], block)) {
            break;
        }
        put(heap, place, blocks[child]);
    }
    put(heap, place, block);
}

void heap_add(BlockHeap *heap, Block *block) {
    block->places[heap->order] = heap->blocks.count;
    ARRAY_PUSH(heap->blocks, block);
    heap_reorder(heap, block);
}

void heap_remove(BlockHeap *heap, Block *block) {
    Block *last = heap->blocks.items[--heap->blocks.count];
    if (last != block) {
        last->places[heap->order] = block->places[heap->order];
        heap_reorder(heap, last);
    } else if (heap->blocks.count == 0) {
        ARRAY_CLEAR(heap->blocks);
    }
}
