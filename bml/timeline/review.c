#include "bml/timeline/review.h"

#include "bml/timeline/deadlines.h"
#include "bml/timeline/earlier_blocks.h"

size_t review_count_bytes(const Block *block) {
    return sizeof *block + strlen(block->id) + block->script->bytes +
           (block->scheduler ? scheduler_bytes(block->scheduler) : 0);
}

bool review_awaits_audio(const Block *block) {
    bool awaits = false;
    ARRAY_FOREACH(playback, *scheduler_playbacks(block->scheduler)) {
        awaits |= !(*playback)->voice->is_complete || voice_work((*playback)->voice) != WORK_NONE;
    }
    return awaits;
}

BmlTime review_ready_time(const Block *block) {
    return block->scheduler ? scheduler_ready(block->scheduler) : 0;
}

bool review_knows_length(const Block *block) {
    return !block->scheduler || block->scheduler->is_final;
}

void review_fix_begun(Block *block, BmlTime now) {
    if (block->scheduler && block->stage == STAGE_RUNNING) {
        scheduler_fix_begun(block->scheduler, now - block->start);
    }
}

void review_solve(const Timeline *timeline, Block *block, BmlTime now, Report *report) {
    bool is_running = block->stage == STAGE_RUNNING;
    BmlTime reached = is_running ? now : BML_NEVER;
    do {
        script_release(block->script);
        block->script = scheduler_solve(block->scheduler, block->start, reached, report);
        block->next_cue = 0;
        while (is_running && block_next_cue(block) && block_next_time(block) <= now) {
            block->next_cue++; /* it has been handled */
        }
    } while (block->script->rules == RULES_BML10 && review_ready_time(block) != BML_NEVER &&
             block->stage != STAGE_BLOCKED && earlier_settle_conflicts(timeline, block, report));
    block->is_stale = false;
}

/* BML 1.0 has a warning for the block, as well as the one for its behaviour. */
bool review_lacks_required(const Block *block, Report *report) {
    bool lacks = scheduler_lacks_required(block->scheduler);
    if (lacks && block->script->rules == RULES_BML10) {
        report_add(report, NULL, LACKS_REQUIRED);
    }
    return lacks;
}

void review_note_change(Timeline *timeline, Block *block) {
    timeline->bytes -= block->bytes;
    block->bytes = review_count_bytes(block);
    timeline->bytes += block->bytes;
    queue_set_awaits_audio(timeline, block, review_awaits_audio(block));
}

static void review(Timeline *timeline, BmlTime now, Block *block) {
    if (block->stage == STAGE_UNREADY && review_ready_time(block) != BML_NEVER) {
        block->start = later(later(block->start, now), review_ready_time(block));
        block->is_stale = true;
        queue_note_start(timeline, block);
    }
    Report report = {0};
    review_fix_begun(block, now);
    block->is_stale |= block->scheduler && earlier_bind(timeline, block, &report);
    if (block->scheduler && block->is_stale && block->stage != STAGE_UNREADY) {
        review_solve(timeline, block, now, &report);
        review_note_change(timeline, block);
    }
    if (block->scheduler && review_lacks_required(block, &report)) {
        listener_notify(&timeline->listener, block, BML_FAILED, &report);
        queue_remove(timeline, now, block);
        return;
    }
    listener_notify(&timeline->listener, block, BML_WARNED, &report);
    if (block->stage != STAGE_UNREADY && review_knows_length(block)) {
        block->end = later(block->start + block->script->length, now);
        queue_note_end(timeline, now, block);
        listener_notify(&timeline->listener, block, BML_SCHEDULED, &(Report){0});
    }
    if (block->stage == STAGE_RUNNING) {
        heap_reorder(&timeline->running, block);
    }
}

/* Unblocks the first of the blocked, if no block that arrived before it is still open. */
static Block *unblock_next(Timeline *timeline) {
    Block *block = TAILQ_FIRST(&timeline->blocked);
    const Block *oldest = TAILQ_FIRST(&timeline->open);
    if (!block || (oldest && oldest->serial < block->serial)) {
        return NULL;
    }
    queue_unblock(timeline, block);
    queue_set_open(timeline, block, true);
    block->stage = STAGE_UNREADY;
    Turn left = queue_next_turn(timeline); /* blocks may have been removed */
    block->turn =
        (Turn){earlier(block->turn.end, left.end), earlier(block->turn.handover, left.handover)};
    block->start = block_turn_time(block);
    return block;
}

void review_deadlines(Timeline *timeline, BmlTime now) {
    timeline->deadline = later(deadlines_find_first(timeline).time, now);
}

/* A REPLACE that learns its end removes only older blocks,
 * so `next` outlives each review. */
void review_all(Timeline *timeline, BmlTime now) {
    for (bool has_unblocked = true; has_unblocked;) {
        for (Block *block = TAILQ_FIRST(&timeline->open), *next = NULL; block; block = next) {
            next = TAILQ_NEXT(block, open_link);
            review(timeline, now, block);
        }
        has_unblocked = false;
        for (Block *block = NULL; (block = unblock_next(timeline)); has_unblocked = true) {
            block->start = later(block->start, now);
            review(timeline, now, block);
        }
    }
    review_deadlines(timeline, now);
}
