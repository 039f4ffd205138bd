#include "bml/timeline/timeline.h"

#include <assert.h>

/* ---- Composition ---- */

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
    assert(block->serial == timeline->last_serial + 1);
    timeline->last_serial = block->serial;
    if (block->composition == COMPOSITION_REPLACE) {
        bool is_stop = block->script->rules == RULES_BML10 ||
                       (!block->scheduler && block->script->behaviours.count == 0);
        bool is_open = block->end == BML_NEVER;
        queue_remove_before(timeline, now, is_stop ? BML_NEVER : is_open ? now : block->end);
        timeline->replacer = is_open ? block->serial : 0;
    }
    queue_add(timeline, block);
    pending_admit(timeline, now, block);
    if (block->is_open || block->composition == COMPOSITION_REPLACE) {
        pending_update_timeout(timeline);
    }
}

size_t timeline_stop(Timeline *timeline, BmlTime now, BlockName name) {
    size_t count = name.id || name.handle ? queue_remove_named(timeline, now, name)
                                          : queue_remove_before(timeline, now, BML_NEVER);
    pending_review(timeline, now);
    return count;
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
    return removed
               ? removed->end
               : earlier(earlier(next_running(timeline), next_start(timeline)), timeline->timeout);
}

/* A running gesture keeps the hand that was dominant when it began, so a few changes are kept. */
static void note_dominant(Timeline *timeline, DominantChange change) {
    const size_t most_kept = 8;
    DominantChange *kept = timeline->dominant_changes.items;
    size_t count = timeline->dominant_changes.count;
    if (change.side == (count > 0 ? kept[count - 1].side : timeline->first_dominant)) {
        return;
    }
    if (count == most_kept) {
        timeline->first_dominant = kept->side;
        memmove(kept, kept + 1, --timeline->dominant_changes.count * sizeof *kept);
    }
    ARRAY_PUSH(timeline->dominant_changes, change);
}

static Event pop_running(Timeline *timeline) {
    Block *block = heap_first(&timeline->running);
    Event event = {EVENT_CUE, block_next_time(block), block, block_next_cue(block)};
    if (!event.cue) {
        event.kind = EVENT_END;
        queue_finish(timeline, block);
        timeline->finished = block;
        return event;
    }
    const Behaviour *behaviour = event.cue->behaviour;
    if (event.cue->sync == SYNC_START && behaviour->kind == KIND_SPEECH &&
        behaviour->speech.playback) {
        behaviour->speech.playback->start = event.time;
    }
    if (cue_dominant(event.cue)) {
        note_dominant(timeline,
                      (DominantChange){event.time, block->serial, cue_dominant(event.cue)});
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

/* A block that is due while a later REPLACE has no end yet starts before that end, and is removed.
 */
static Event pop_waiting(Timeline *timeline) {
    Block *block = TAILQ_FIRST(&timeline->waiting);
    if (block->serial < timeline->replacer) {
        queue_remove(timeline, block->start, block);
        return pop_removed(timeline);
    }
    queue_run(timeline, block);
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
    assert(timeline_next(timeline) != BML_NEVER);
    timeline_forget(timeline);
    if (!TAILQ_EMPTY(&timeline->removed)) {
        return pop_removed(timeline);
    }
    BmlTime time = timeline->timeout;
    if (time < earlier(next_start(timeline), next_running(timeline))) {
        pending_time_out(timeline, time);
        return (Event){EVENT_TIMEOUT, .time = time};
    }
    return next_start(timeline) < next_running(timeline) ? pop_waiting(timeline)
                                                         : pop_running(timeline);
}

const Block *timeline_upcoming(const Timeline *timeline) {
    return TAILQ_FIRST(&timeline->waiting);
}

void timeline_init(Timeline *timeline) {
    *timeline = (Timeline){.running.order = BY_NEXT_EVENT,
                           .by_end.order = BY_LATEST_END,
                           .timeout = BML_NEVER,
                           .first_dominant = SIDE_RIGHT};
    BlockList *lists[] = {&timeline->waiting,    &timeline->removed,        &timeline->blocked,
                          &timeline->open,       &timeline->awaiting_audio, &timeline->by_age,
                          &timeline->configuring};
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
    assert(timeline->block_count == 0 && timeline->bytes == 0);
    history_clear(&timeline->history);
    free(timeline->dominant_changes.items);
    targets_clear(&timeline->targets);
    timeline_init(timeline);
}
