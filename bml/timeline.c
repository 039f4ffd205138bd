#include "bml/timeline.h"

#include <search.h>
#include <string.h>

/* ---- Coming and going ---- */

/* By id, and then by serial, for which 0 matches any. */
static int compare_ids(const void *first, const void *second) {
    const Block *a = first;
    const Block *b = second;
    int order = strcmp(a->id, b->id);
    return order || !a->serial || !b->serial ? order : COMPARE(a->serial, b->serial);
}

/* An appended block goes last, and any other follows those that are due. */
static void enqueue(Timeline *timeline, Block *block) {
    heap_add(&timeline->by_end, block);
    memory_checked(tsearch(block, &timeline->by_id, compare_ids));
    const Block *last = TAILQ_LAST(&timeline->waiting, BlockList);
    if (!last || last->start <= block->start) {
        TAILQ_INSERT_TAIL(&timeline->waiting, block, link);
        return;
    }
    Block *follower =
        timeline->last_merged ? timeline->last_merged : TAILQ_FIRST(&timeline->waiting);
    while (follower->start <= block->start) {
        follower = TAILQ_NEXT(follower, link);
    }
    TAILQ_INSERT_BEFORE(follower, block, link);
    timeline->last_merged = block;
}

static void dequeue(Timeline *timeline, Block *block) {
    TAILQ_REMOVE(&timeline->waiting, block, link);
    timeline->last_merged = timeline->last_merged == block ? NULL : timeline->last_merged;
}

/* After this, the block is neither waiting nor running. */
static void take_out(Timeline *timeline, Block *block) {
    if (block->has_started) {
        heap_remove(&timeline->running, block);
    } else {
        dequeue(timeline, block);
    }
    heap_remove(&timeline->by_end, block);
    tdelete(block, &timeline->by_id, compare_ids);
}

/* ---- Composition ---- */

typedef ARRAY(Block *) Blocks;

/* Running blocks by their age, and then waiting ones in their order. */
static int compare_turns(const void *first, const void *second) {
    const Block *a = *(Block *const *)first;
    const Block *b = *(Block *const *)second;
    if (a->has_started != b->has_started) {
        return a->has_started ? -1 : 1;
    }
    return a->has_started || a->start == b->start ? COMPARE(a->serial, b->serial)
                                                  : COMPARE(a->start, b->start);
}

/* Makes events of blocks that have been taken out, frees the array, and returns its count. */
static size_t interrupt(Timeline *timeline, Blocks blocks, BmlTime now) {
    if (blocks.count > 0) {
        qsort(blocks.items, blocks.count, sizeof(Block *), compare_turns);
    }
    ARRAY_FOREACH(block, blocks) {
        (*block)->end = now;
        TAILQ_INSERT_TAIL(&timeline->removed, *block, link);
    }
    free(blocks.items);
    const Block *last = heap_first(&timeline->by_end);
    timeline->latest_end = last ? later(last->end, now) : now;
    return blocks.count;
}

/* Blocks that are already due count as running, and always go. */
static size_t remove_before(Timeline *timeline, BmlTime start, BmlTime now) {
    Blocks blocks = {0};
    while (timeline->running.blocks.count > 0) {
        Block *block = timeline->running.blocks.items[timeline->running.blocks.count - 1];
        take_out(timeline, block);
        ARRAY_PUSH(blocks, block);
    }
    for (Block *block; (block = TAILQ_FIRST(&timeline->waiting)) &&
                       (block->start <= now || block->start < start);) {
        take_out(timeline, block);
        ARRAY_PUSH(blocks, block);
    }
    return interrupt(timeline, blocks, now);
}

size_t timeline_stop(Timeline *timeline, BmlTime now, const char *id) {
    if (!id) {
        return remove_before(timeline, BML_NEVER, now);
    }
    const Block wanted = {.id = (char *)id};
    Blocks blocks = {0};
    for (Block **found; (found = tfind(&wanted, &timeline->by_id, compare_ids));) {
        Block *block = *found;
        take_out(timeline, block);
        ARRAY_PUSH(blocks, block);
    }
    return interrupt(timeline, blocks, now);
}

const Block *timeline_submit(Timeline *timeline, BmlTime now, Script *script,
                             Composition composition, const char *id, uint64_t sender) {
    Block *block = block_create(++timeline->last_serial, script, id, sender);
    block->start = composition == COMPOSITION_APPEND ? later(now, timeline->latest_end) : now;
    block->end = block->start + script->length;
    if (composition == COMPOSITION_REPLACE) {
        bool is_stop = script->behaviours.count == 0;
        remove_before(timeline, is_stop ? BML_NEVER : block->end, now);
    }
    timeline->latest_end = later(timeline->latest_end, block->end);
    timeline->block_count++;
    timeline->bytes += block_bytes(block);
    enqueue(timeline, block);
    return block;
}

/* ---- Events ---- */

static BmlTime next_start(const Timeline *timeline) {
    const Block *block = TAILQ_FIRST(&timeline->waiting);
    return block ? block->start : BML_NEVER;
}

static BmlTime next_running(const Timeline *timeline) {
    const Block *block = heap_first(&timeline->running);
    return block ? block_next_time(block) : BML_NEVER;
}

BmlTime timeline_next(const Timeline *timeline) {
    const Block *removed = TAILQ_FIRST(&timeline->removed);
    return removed ? removed->end : earlier(next_running(timeline), next_start(timeline));
}

static Event pop_running(Timeline *timeline) {
    Block *block = heap_first(&timeline->running);
    Event event = {EVENT_CUE, block_next_time(block), block, block_next_cue(block)};
    if (event.cue) {
        block->next_cue++;
        heap_reorder(&timeline->running, block);
    } else {
        event.kind = EVENT_END;
        take_out(timeline, block);
        timeline->finished = block;
    }
    return event;
}

void timeline_forget(Timeline *timeline) {
    if (timeline->finished) {
        timeline->block_count--;
        timeline->bytes -= block_bytes(timeline->finished);
        block_destroy(timeline->finished);
        timeline->finished = NULL;
    }
}

Event timeline_pop(Timeline *timeline) {
    timeline_forget(timeline);
    Block *block = TAILQ_FIRST(&timeline->removed);
    if (block) {
        TAILQ_REMOVE(&timeline->removed, block, link);
        timeline->finished = block;
        return (Event){EVENT_INTERRUPTED, block->end, block, NULL};
    }
    block = TAILQ_FIRST(&timeline->waiting);
    if (block && block->start < next_running(timeline)) {
        dequeue(timeline, block);
        block->has_started = true;
        heap_add(&timeline->running, block);
        return (Event){EVENT_START, block->start, block, NULL};
    }
    return pop_running(timeline);
}

const Block *timeline_upcoming(const Timeline *timeline) {
    return TAILQ_FIRST(&timeline->waiting);
}

void timeline_init(Timeline *timeline) {
    *timeline = (Timeline){.running.order = BY_NEXT_EVENT, .by_end.order = BY_LATEST_END};
    TAILQ_INIT(&timeline->waiting);
    TAILQ_INIT(&timeline->removed);
}

void timeline_clear(Timeline *timeline) {
    timeline_stop(timeline, 0, NULL);
    while (timeline_next(timeline) != BML_NEVER) {
        timeline_pop(timeline);
    }
    timeline_forget(timeline);
    timeline_init(timeline);
}
