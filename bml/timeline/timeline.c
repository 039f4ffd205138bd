#include "bml/model/message.h"
#include "bml/timeline/places.h"

#include <search.h>

/* ---- Coming and going ---- */

/* An appended block goes last, and any other follows those that are due. */
void timeline_enqueue(Timeline *timeline, Block *block) {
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

static void dequeue(Timeline *timeline, Block *block) {
    TAILQ_REMOVE(&timeline->waiting, block, link);
    timeline->last_merged = timeline->last_merged == block ? NULL : timeline->last_merged;
}

/* After this, the block is on no list. */
static void take_out(Timeline *timeline, Block *block) {
    if (block->stage == STAGE_RUNNING) {
        heap_remove(&timeline->running, block);
    } else if (block->stage == STAGE_WAITING) {
        dequeue(timeline, block);
    }
    if (block->end != BML_NEVER) {
        heap_remove(&timeline->by_end, block);
    }
    pending_forget(timeline, block);
    TAILQ_REMOVE(&timeline->by_age, block, age_link);
    tdelete(block, &timeline->by_id, block_compare_ids);
    tdelete(block, &timeline->by_handle, block_compare_handles);
    timeline->replacer = timeline->replacer == block->serial ? 0 : timeline->replacer;
}

/* ---- Removing ---- */

typedef ARRAY(Block *) Blocks;

static void collect(Timeline *timeline, Blocks *blocks, Block *block) {
    take_out(timeline, block);
    ARRAY_PUSH(*blocks, block);
}

/* Running blocks by their age, and then the others in their order. */
static int compare_turns(const void *first, const void *second) {
    const Block *a = *(Block *const *)first;
    const Block *b = *(Block *const *)second;
    if (a->stage != b->stage) {
        return COMPARE(b->stage, a->stage);
    }
    return a->stage != STAGE_WAITING || a->start == b->start ? COMPARE(a->serial, b->serial)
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

void timeline_remove(Timeline *timeline, BmlTime now, Block *block) {
    Blocks blocks = {0};
    collect(timeline, &blocks, block);
    interrupt(timeline, blocks, now);
}

/* Blocks that are already due count as running, and always go. So do those with no times to keep.
 */
static size_t remove_before(Timeline *timeline, BmlTime start, BmlTime now) {
    Blocks blocks = {0};
    while (timeline->running.blocks.count > 0) {
        collect(timeline, &blocks,
                timeline->running.blocks.items[timeline->running.blocks.count - 1]);
    }
    for (Block *block;
         (block = TAILQ_FIRST(&timeline->open)) || (block = TAILQ_FIRST(&timeline->behind));) {
        collect(timeline, &blocks, block);
    }
    for (Block *block; (block = TAILQ_FIRST(&timeline->waiting)) &&
                       (block->start <= now || block->start < start);) {
        collect(timeline, &blocks, block);
    }
    return interrupt(timeline, blocks, now);
}

/* A REPLACE that has only now learnt its end. */
static void remove_older_before_end(Timeline *timeline, const Block *replacer, BmlTime now) {
    Blocks blocks = {0};
    for (Block *block = TAILQ_FIRST(&timeline->waiting), *next = NULL;
         block && block->start < replacer->end; block = next) {
        next = TAILQ_NEXT(block, link);
        if (block->serial < replacer->serial) {
            collect(timeline, &blocks, block);
        }
    }
    interrupt(timeline, blocks, now);
}

/* One of the blocks that have the name, which gives a handle or an id; or NULL. */
static Block *find_named(const Timeline *timeline, BlockName name) {
    const Block key = {.handle = name.handle, .id = (char *)name.id};
    Block *const *found = name.handle ? tfind(&key, &timeline->by_handle, block_compare_handles)
                                      : tfind(&key, &timeline->by_id, block_compare_ids);
    return found && block_has_name(*found, name) ? *found : NULL;
}

size_t timeline_stop(Timeline *timeline, BmlTime now, BlockName name) {
    bool is_named = name.id || name.handle;
    Blocks blocks = {0};
    for (Block *block; is_named && (block = find_named(timeline, name));) {
        collect(timeline, &blocks, block);
    }
    size_t count =
        is_named ? interrupt(timeline, blocks, now) : remove_before(timeline, BML_NEVER, now);
    pending_review(timeline, now);
    return count;
}

/* ---- Composition ---- */

void timeline_note_end(Timeline *timeline, BmlTime now, Block *block) {
    heap_add(&timeline->by_end, block);
    timeline->latest_end = later(timeline->latest_end, block->end);
    if (timeline->replacer == block->serial) {
        timeline->replacer = 0;
        remove_older_before_end(timeline, block, now);
    }
}

Block *timeline_propose(Timeline *timeline, BmlTime now, const BmlMessage *message, uint64_t sender,
                        Report *report) {
    Block *block = block_create(timeline->last_serial + 1, message->script, message->id, sender);
    block->handle = timeline->handle_base + block->serial;
    block->composition = message->composition;
    block->start =
        block->composition == COMPOSITION_APPEND ? later(now, timeline->latest_end) : now;
    if (!pending_prepare(timeline, now, block, report)) {
        block_destroy(block);
        return NULL;
    }
    return block;
}

void timeline_submit(Timeline *timeline, BmlTime now, Block *block) {
    timeline->last_serial = block->serial;
    if (block->composition == COMPOSITION_REPLACE) {
        bool is_stop = block->script->rules == RULES_BML10 ||
                       (!block->scheduler && block->script->behaviours.count == 0);
        bool is_open = block->end == BML_NEVER;
        remove_before(timeline, is_stop ? BML_NEVER : is_open ? now : block->end, now);
        timeline->replacer = is_open ? block->serial : 0;
    }
    timeline->block_count++;
    timeline->bytes += block->bytes;
    TAILQ_INSERT_TAIL(&timeline->by_age, block, age_link);
    memory_checked(tsearch(block, &timeline->by_id, block_compare_ids));
    memory_checked(tsearch(block, &timeline->by_handle, block_compare_handles));
    pending_admit(timeline, now, block);
    if (block->is_open || block->composition == COMPOSITION_REPLACE) {
        pending_find_patience_end(timeline);
    }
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
    return removed ? removed->end
                   : earlier(earlier(next_running(timeline), next_start(timeline)),
                             timeline->patience_end);
}

static Event pop_running(Timeline *timeline) {
    Block *block = heap_first(&timeline->running);
    Event event = {EVENT_CUE, block_next_time(block), block, block_next_cue(block)};
    if (!event.cue) {
        event.kind = EVENT_END;
        take_out(timeline, block);
        timeline->finished = block;
        return event;
    }
    const Behaviour *behaviour = event.cue->behaviour;
    if (event.cue->sync == SYNC_START && behaviour->kind == KIND_SPEECH &&
        behaviour->speech.playback) {
        behaviour->speech.playback->start = event.time;
    }
    block->next_cue++;
    heap_reorder(&timeline->running, block);
    return event;
}

static Event pop_removed(Timeline *timeline) {
    Block *block = TAILQ_FIRST(&timeline->removed);
    TAILQ_REMOVE(&timeline->removed, block, link);
    timeline->finished = block;
    return (Event){EVENT_INTERRUPTED, block->end, block, NULL};
}

/* One that is due before a REPLACE has learnt its end is within that REPLACE. */
static Event pop_waiting(Timeline *timeline) {
    Block *block = TAILQ_FIRST(&timeline->waiting);
    if (block->serial < timeline->replacer) {
        timeline_remove(timeline, block->start, block);
        return pop_removed(timeline);
    }
    dequeue(timeline, block);
    block->stage = STAGE_RUNNING;
    heap_add(&timeline->running, block);
    return (Event){EVENT_START, block->start, block, NULL};
}

void timeline_forget(Timeline *timeline) {
    if (timeline->finished) {
        timeline->block_count--;
        timeline->bytes -= timeline->finished->bytes;
        block_destroy(timeline->finished);
        timeline->finished = NULL;
    }
}

Event timeline_pop(Timeline *timeline) {
    timeline_forget(timeline);
    if (!TAILQ_EMPTY(&timeline->removed)) {
        return pop_removed(timeline);
    }
    BmlTime time = timeline->patience_end;
    if (time < earlier(next_start(timeline), next_running(timeline))) {
        pending_give_up(timeline, time);
        return (Event){EVENT_GAVE_UP, .time = time};
    }
    return next_start(timeline) < next_running(timeline) ? pop_waiting(timeline)
                                                         : pop_running(timeline);
}

const Block *timeline_upcoming(const Timeline *timeline) {
    return TAILQ_FIRST(&timeline->waiting);
}

void timeline_init(Timeline *timeline) {
    *timeline = (Timeline){
        .running.order = BY_NEXT_EVENT, .by_end.order = BY_LATEST_END, .patience_end = BML_NEVER};
    BlockList *lists[] = {&timeline->waiting, &timeline->removed, &timeline->behind,
                          &timeline->open,    &timeline->unheard, &timeline->by_age};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        TAILQ_INIT(lists[i]);
    }
}

void timeline_clear(Timeline *timeline) {
    timeline_stop(timeline, 0, (BlockName){0});
    while (timeline_next(timeline) != BML_NEVER) {
        timeline_pop(timeline);
    }
    timeline_forget(timeline);
    targets_clear(&timeline->targets);
    timeline_init(timeline);
}
