#include "bml/timeline.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static Block *block_create(uint64_t serial, Script *script, const char *id, uint64_t sender) {
    char automatic_id[sizeof "block-18446744073709551615"];
    snprintf(automatic_id, sizeof automatic_id, "block-%" PRIu64, serial);
    Block *block = memory_allocate(sizeof *block);
    block->serial = serial;
    block->sender = sender;
    block->id = memory_copy_text(id ? id : automatic_id);
    block->script = script_retain(script);
    return block;
}

static size_t bytes_of(const Block *block) {
    return sizeof *block + strlen(block->id) + block->script->bytes;
}

static void block_destroy(Block *block) {
    script_release(block->script);
    free(block->id);
    free(block);
}

static const Cue *next_cue(const Block *block) {
    const Script *script = block->script;
    return block->next_cue < script->cues.count ? &script->cues.items[block->next_cue] : NULL;
}

static BmlTime next_time(const Block *running) {
    const Cue *cue = next_cue(running);
    return cue ? running->start + cue->time : running->end;
}

/* ---- The heap of running blocks ---- */

static bool precedes(const Block *a, const Block *b) {
    return next_time(a) != next_time(b) ? next_time(a) < next_time(b) : a->serial < b->serial;
}

static void sift_down(Timeline *timeline, size_t index) {
    Block **heap = timeline->running.items;
    size_t count = timeline->running.count;
    for (size_t child = 2 * index + 1; child < count; index = child, child = 2 * index + 1) {
        if (child + 1 < count && precedes(heap[child + 1], heap[child])) {
            child++;
        }
        if (!precedes(heap[child], heap[index])) {
            return;
        }
        Block *parent = heap[index];
        heap[index] = heap[child];
        heap[child] = parent;
    }
}

static void push_running(Timeline *timeline, Block *block) {
    size_t index = timeline->running.count;
    ARRAY_PUSH(timeline->running, block);
    Block **heap = timeline->running.items;
    for (; index > 0 && precedes(block, heap[(index - 1) / 2]); index = (index - 1) / 2) {
        heap[index] = heap[(index - 1) / 2];
    }
    heap[index] = block;
}

/* ---- Composition ---- */

typedef struct {
    const char *id;        /* NULL for any */
    BmlTime starts_before; /* blocks that are already due count as running, and always match */
} Selection;

static bool is_selected(const Block *block, Selection selection, BmlTime now) {
    return (!selection.id || strcmp(block->id, selection.id) == 0) &&
           (block->start <= now || block->start < selection.starts_before);
}

static int compare_serials(const void *first, const void *second) {
    uint64_t a = (*(Block *const *)first)->serial;
    uint64_t b = (*(Block *const *)second)->serial;
    return COMPARE(a, b);
}

/* Moves the block to `removed` if it is selected; if not, notes its end. */
static bool sort_out(Timeline *timeline, Block *block, Selection selection, BmlTime now) {
    if (!is_selected(block, selection, now)) {
        timeline->latest_end = later(timeline->latest_end, block->end);
        return false;
    }
    block->end = now;
    TAILQ_INSERT_TAIL(&timeline->removed, block, link);
    return true;
}

static size_t remove_running(Timeline *timeline, Selection selection, BmlTime now) {
    size_t count = timeline->running.count;
    if (count == 0) {
        return 0;
    }
    qsort(timeline->running.items, count, sizeof(Block *), compare_serials);
    ARRAY_KEEP(block, timeline->running, !sort_out(timeline, *block, selection, now));
    for (size_t index = timeline->running.count / 2; index-- > 0;) {
        sift_down(timeline, index);
    }
    return count - timeline->running.count;
}

static size_t remove_blocks(Timeline *timeline, Selection selection, BmlTime now) {
    timeline->latest_end = now;
    size_t count = remove_running(timeline, selection, now);
    BlockList candidates = TAILQ_HEAD_INITIALIZER(candidates);
    TAILQ_CONCAT(&candidates, &timeline->waiting, link);
    for (Block *block = TAILQ_FIRST(&candidates), *next = NULL; block; block = next) {
        next = TAILQ_NEXT(block, link);
        if (sort_out(timeline, block, selection, now)) {
            count++;
        } else {
            TAILQ_INSERT_TAIL(&timeline->waiting, block, link);
        }
    }
    return count;
}

size_t timeline_stop(Timeline *timeline, BmlTime now, const char *id) {
    return remove_blocks(timeline, (Selection){id, BML_NEVER}, now);
}

/* An appended block goes last and any other near the front, so neither walks the whole list. */
static void enqueue(Timeline *timeline, Block *block) {
    const Block *last = TAILQ_LAST(&timeline->waiting, BlockList);
    if (!last || last->start <= block->start) {
        TAILQ_INSERT_TAIL(&timeline->waiting, block, link);
        return;
    }
    Block *follower = TAILQ_FIRST(&timeline->waiting);
    while (follower->start <= block->start) {
        follower = TAILQ_NEXT(follower, link);
    }
    TAILQ_INSERT_BEFORE(follower, block, link);
}

const Block *timeline_submit(Timeline *timeline, BmlTime now, Script *script,
                             Composition composition, const char *id, uint64_t sender) {
    Block *block = block_create(++timeline->last_serial, script, id, sender);
    block->start = composition == COMPOSITION_APPEND ? later(now, timeline->latest_end) : now;
    block->end = block->start + script->length;
    if (composition == COMPOSITION_REPLACE) {
        bool is_stop = script->behaviours.count == 0;
        remove_blocks(timeline, (Selection){NULL, is_stop ? BML_NEVER : block->end}, now);
    }
    timeline->latest_end = later(timeline->latest_end, block->end);
    timeline->block_count++;
    timeline->bytes += bytes_of(block);
    enqueue(timeline, block);
    return block;
}

/* ---- Events ---- */

static BmlTime next_start(const Timeline *timeline) {
    const Block *block = TAILQ_FIRST(&timeline->waiting);
    return block ? block->start : BML_NEVER;
}

static BmlTime next_running(const Timeline *timeline) {
    return timeline->running.count ? next_time(timeline->running.items[0]) : BML_NEVER;
}

BmlTime timeline_next(const Timeline *timeline) {
    const Block *removed = TAILQ_FIRST(&timeline->removed);
    return removed ? removed->end : earlier(next_running(timeline), next_start(timeline));
}

static Event pop_running(Timeline *timeline) {
    Block *block = timeline->running.items[0];
    Event event = {EVENT_CUE, next_time(block), block, next_cue(block)};
    if (event.cue) {
        block->next_cue++;
    } else {
        event.kind = EVENT_END;
        timeline->finished = block;
        timeline->running.items[0] = timeline->running.items[--timeline->running.count];
    }
    sift_down(timeline, 0);
    return event;
}

void timeline_forget(Timeline *timeline) {
    if (timeline->finished) {
        timeline->block_count--;
        timeline->bytes -= bytes_of(timeline->finished);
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
        TAILQ_REMOVE(&timeline->waiting, block, link);
        push_running(timeline, block);
        return (Event){EVENT_START, block->start, block, NULL};
    }
    return pop_running(timeline);
}

const Block *timeline_upcoming(const Timeline *timeline) {
    return TAILQ_FIRST(&timeline->waiting);
}

void timeline_init(Timeline *timeline) {
    *timeline = (Timeline){0};
    TAILQ_INIT(&timeline->waiting);
    TAILQ_INIT(&timeline->removed);
}

void timeline_clear(Timeline *timeline) {
    timeline_stop(timeline, 0, NULL);
    while (timeline_next(timeline) != BML_NEVER) {
        timeline_pop(timeline);
    }
    timeline_forget(timeline);
    free(timeline->running.items);
    timeline_init(timeline);
}
