#include "bml/timeline/queue.h"

#include <assert.h>
#include <search.h>

/* ---- Indexes ---- */

/* By id, and then by serial, for which 0 matches any. */
static int compare_ids(const void *first, const void *second) {
    const Block *a = first;
    const Block *b = second;
    int order = strcmp(a->id, b->id);
    return order || !a->serial || !b->serial ? order : COMPARE(a->serial, b->serial);
}

static int compare_handles(const void *first, const void *second) {
    return COMPARE(((const Block *)first)->handle, ((const Block *)second)->handle);
}

void queue_add(Timeline *timeline, Block *block) {
    timeline->block_count++;
    timeline->bytes += block->bytes;
    TAILQ_INSERT_TAIL(&timeline->by_age, block, age_link);
    if (block_source(block)->sets_dominant) {
        TAILQ_INSERT_TAIL(&timeline->configuring, block, config_link);
    }
    memory_checked(tsearch(block, &timeline->by_id, compare_ids));
    memory_checked(tsearch(block, &timeline->by_handle, compare_handles));
}

Block *queue_find(const Timeline *timeline, BlockName name) {
    assert(name.id || name.handle);
    const Block key = {.handle = name.handle, .id = (char *)name.id};
    Block *const *found = name.handle ? tfind(&key, &timeline->by_handle, compare_handles)
                                      : tfind(&key, &timeline->by_id, compare_ids);
    return found && block_has_name(*found, name) ? *found : NULL;
}

Turn queue_next_turn(const Timeline *timeline) {
    const Block *last = heap_first(&timeline->by_handover);
    return (Turn){timeline->latest_end, last ? last->handover : 0};
}

/* ---- Moves ---- */

void queue_set_open(Timeline *timeline, Block *block, bool is_open) {
    if (is_open && !block->is_open) {
        Block *newer = TAILQ_FIRST(&timeline->open);
        while (newer && newer->serial < block->serial) {
            newer = TAILQ_NEXT(newer, open_link);
        }
        if (newer) {
            TAILQ_INSERT_BEFORE(newer, block, open_link);
        } else {
            TAILQ_INSERT_TAIL(&timeline->open, block, open_link);
        }
    } else if (!is_open && block->is_open) {
        TAILQ_REMOVE(&timeline->open, block, open_link);
    }
    timeline->open_count += (size_t)(is_open - block->is_open);
    block->is_open = is_open;
}

void queue_set_awaits_audio(Timeline *timeline, Block *block, bool awaits_audio) {
    if (awaits_audio && !block->awaits_audio) {
        TAILQ_INSERT_TAIL(&timeline->awaiting_audio, block, audio_link);
    } else if (!awaits_audio && block->awaits_audio) {
        TAILQ_REMOVE(&timeline->awaiting_audio, block, audio_link);
    }
    timeline->awaiting_audio_count += (size_t)(awaits_audio - block->awaits_audio);
    block->awaits_audio = awaits_audio;
}

/* An appended block goes last, and any other goes after those that start no later. */
void queue_note_start(Timeline *timeline, Block *block) {
    assert(block->stage == STAGE_UNREADY);
    block->stage = STAGE_WAITING;
    const Block *last = TAILQ_LAST(&timeline->waiting, BlockList);
    if (!last || last->start <= block->start) {
        TAILQ_INSERT_TAIL(&timeline->waiting, block, link);
        return;
    }
    Block *follower = timeline->last_merged && timeline->last_merged->start <= block->start
                          ? timeline->last_merged
                          : TAILQ_FIRST(&timeline->waiting);
    while (follower->start <= block->start) {
        follower = TAILQ_NEXT(follower, link);
    }
    TAILQ_INSERT_BEFORE(follower, block, link);
    timeline->last_merged = block;
}

static void stop_waiting(Timeline *timeline, Block *block) {
    assert(block->stage == STAGE_WAITING);
    TAILQ_REMOVE(&timeline->waiting, block, link);
    timeline->last_merged = timeline->last_merged == block ? NULL : timeline->last_merged;
}

void queue_run(Timeline *timeline, Block *block) {
    stop_waiting(timeline, block);
    block->stage = STAGE_RUNNING;
    heap_add(&timeline->running, block);
}

/* Before `newer`, or for NULL last. */
static void insert_blocked(Timeline *timeline, Block *block, Block *newer) {
    if (newer) {
        TAILQ_INSERT_BEFORE(newer, block, link);
    } else {
        TAILQ_INSERT_TAIL(&timeline->blocked, block, link);
    }
    block->stage = STAGE_BLOCKED;
    block->blocked_length = block_least_length(block, block->composition == COMPOSITION_CONTINUE);
    timeline->blocked_length += block->blocked_length;
}

void queue_block(Timeline *timeline, Block *block) {
    insert_blocked(timeline, block, NULL);
}

void queue_unblock(Timeline *timeline, Block *block) {
    TAILQ_REMOVE(&timeline->blocked, block, link);
    timeline->blocked_length -= block->blocked_length;
}

static void find_latest_end(Timeline *timeline, BmlTime now) {
    const Block *last = heap_first(&timeline->by_end);
    timeline->latest_end = last ? later(last->end, now) : now;
}

static void forget_end(Timeline *timeline, Block *block) {
    if (block->end != BML_NEVER) {
        heap_remove(&timeline->by_end, block);
        heap_remove(&timeline->by_handover, block);
        block->end = BML_NEVER;
        block->unscheduled_size = block->scheduler ? block->scheduler->size : 0;
        timeline->unscheduled_size += block->unscheduled_size;
    }
}

void queue_reopen(Timeline *timeline, BmlTime now, Block *block) {
    forget_end(timeline, block);
    queue_set_open(timeline, block, true);
    Block *newer = NULL;
    for (Block *other = TAILQ_LAST(&timeline->by_age, BlockList); other != block;
         other = TAILQ_PREV(other, BlockList, age_link)) {
        if (!block_takes_turns(other) || other->stage == STAGE_RUNNING) {
            continue;
        }
        if (other->stage == STAGE_WAITING) {
            stop_waiting(timeline, other);
        }
        if (other->stage != STAGE_BLOCKED) {
            forget_end(timeline, other);
            queue_set_open(timeline, other, false);
            insert_blocked(timeline, other, newer);
        }
        newer = other;
    }
    find_latest_end(timeline, now);
}

/* The first of the blocked ones that arrived after `block`, or NULL. */
static Block *first_blocked_after(Timeline *timeline, const Block *block) {
    Block *first = TAILQ_FIRST(&timeline->blocked);
    if (first && first->serial < block->serial) {
        first = NULL;
        for (Block *next = TAILQ_LAST(&timeline->blocked, BlockList); next->serial > block->serial;
             next = TAILQ_PREV(next, BlockList, link)) {
            first = next;
        }
    }
    return first;
}

static Turn later_turn(Turn a, Turn b) {
    return (Turn){later(a.end, b.end), later(a.handover, b.handover)};
}

/* Stops counting the block among those whose ends are not known. The one that it was blocking waits
 * for `own`, and for all that the block waited for, since a CONTINUE can end before the blocks that
 * it follows. It passes both on in its turn. */
static void close_block(Timeline *timeline, Block *block, Turn own) {
    Block *follower = block->is_open ? first_blocked_after(timeline, block) : NULL;
    if (block->stage == STAGE_BLOCKED) {
        follower = TAILQ_NEXT(block, link);
        queue_unblock(timeline, block);
    }
    if (follower) {
        follower->turn = later_turn(follower->turn, later_turn(block->turn, own));
        follower->start = later(follower->start, block_turn_time(follower));
    }
    assert(timeline->unscheduled_size >= block->unscheduled_size);
    timeline->unscheduled_size -= block->unscheduled_size;
    block->unscheduled_size = 0;
    queue_set_open(timeline, block, false);
}

/* Takes the block off every list and index. */
static void unlink_block(Timeline *timeline, Block *block) {
    if (block->stage == STAGE_RUNNING) {
        heap_remove(&timeline->running, block);
    } else if (block->stage == STAGE_WAITING) {
        stop_waiting(timeline, block);
    }
    if (block->end != BML_NEVER) {
        heap_remove(&timeline->by_end, block);
        heap_remove(&timeline->by_handover, block);
    }
    close_block(timeline, block, (Turn){0});
    queue_set_awaits_audio(timeline, block, false);
    TAILQ_REMOVE(&timeline->by_age, block, age_link);
    if (block_source(block)->sets_dominant) {
        TAILQ_REMOVE(&timeline->configuring, block, config_link);
    }
    tdelete(block, &timeline->by_id, compare_ids);
    tdelete(block, &timeline->by_handle, compare_handles);
    timeline->replacer = timeline->replacer == block->serial ? 0 : timeline->replacer;
}

void queue_finish(Timeline *timeline, Block *block) {
    unlink_block(timeline, block);
    history_add(&timeline->history, block, false);
}

/* ---- Removal ---- */

typedef ARRAY(Block *) Blocks;

static void collect(Timeline *timeline, Blocks *blocks, Block *block) {
    unlink_block(timeline, block);
    ARRAY_PUSH(*blocks, block);
}

/* Running blocks by age, and then the others in the order in which they would have started. */
static int compare_turns(const void *first, const void *second) {
    const Block *a = *(Block *const *)first;
    const Block *b = *(Block *const *)second;
    if (a->stage != b->stage) {
        return COMPARE(b->stage, a->stage);
    }
    return a->stage != STAGE_WAITING || a->start == b->start ? COMPARE(a->serial, b->serial)
                                                             : COMPARE(a->start, b->start);
}

/* Moves collected blocks to `removed`, frees the array, and returns its count. */
static size_t interrupt(Timeline *timeline, Blocks blocks, BmlTime now) {
    if (blocks.count > 0) {
        qsort(blocks.items, blocks.count, sizeof(Block *), compare_turns);
    }
    ARRAY_FOREACH(block, blocks) {
        (*block)->end = now;
        TAILQ_INSERT_TAIL(&timeline->removed, *block, link);
        if ((*block)->stage == STAGE_RUNNING) {
            history_add(&timeline->history, *block, true);
        }
    }
    free(blocks.items);
    find_latest_end(timeline, now);
    return blocks.count;
}

void queue_remove(Timeline *timeline, BmlTime now, Block *block) {
    Blocks blocks = {0};
    collect(timeline, &blocks, block);
    interrupt(timeline, blocks, now);
}

size_t queue_remove_named(Timeline *timeline, BmlTime now, BlockName name) {
    Blocks blocks = {0};
    for (Block *block; (block = queue_find(timeline, name));) {
        collect(timeline, &blocks, block);
    }
    return interrupt(timeline, blocks, now);
}

size_t queue_remove_before(Timeline *timeline, BmlTime now, BmlTime time) {
    Blocks blocks = {0};
    while (timeline->running.blocks.count > 0) {
        collect(timeline, &blocks,
                timeline->running.blocks.items[timeline->running.blocks.count - 1]);
    }
    for (Block *block;
         (block = TAILQ_FIRST(&timeline->open)) || (block = TAILQ_FIRST(&timeline->blocked));) {
        collect(timeline, &blocks, block);
    }
    for (Block *block; (block = TAILQ_FIRST(&timeline->waiting)) &&
                       (block->start <= now || block->start < time);) {
        collect(timeline, &blocks, block);
    }
    return interrupt(timeline, blocks, now);
}

void queue_note_end(Timeline *timeline, BmlTime now, Block *block) {
    assert(block->stage >= STAGE_WAITING && block->end >= block->start &&
           time_is_known(block->end - block->start));
    block->handover = block_find_handover(block);
    close_block(timeline, block, (Turn){block->end, block->handover});
    heap_add(&timeline->by_end, block);
    heap_add(&timeline->by_handover, block);
    timeline->latest_end = later(timeline->latest_end, block->end);
    if (timeline->replacer != block->serial) {
        return;
    }
    timeline->replacer = 0;
    Blocks blocks = {0};
    for (Block *other = TAILQ_FIRST(&timeline->waiting), *next = NULL;
         other && other->start < block->end; other = next) {
        next = TAILQ_NEXT(other, link);
        if (other->serial < block->serial) {
            collect(timeline, &blocks, other);
        }
    }
    interrupt(timeline, blocks, now);
}
