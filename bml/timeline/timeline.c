#include "bml/timeline/timeline.h"

#include "bml/timeline/earlier_blocks.h"
#include "bml/timeline/review.h"
#include "bml/timeline/voices.h"

#include <assert.h>
#include <inttypes.h>

/* ---- Arriving ---- */

static const char *exceeded_limit(const Timeline *timeline, const Block *block) {
    if (block->composition == COMPOSITION_REPLACE) {
        return NULL;
    }
    if (review_awaits_audio(block) && timeline->awaiting_audio_count >= MAX_BLOCKS_AWAITING_AUDIO) {
        return "the character is past the limit of 1000 blocks that await audio";
    }
    bool is_unscheduled = block->stage == STAGE_BLOCKED || !review_knows_length(block);
    if (is_unscheduled && timeline->unscheduled_size + block->scheduler->size > MAX_UNSCHEDULED) {
        return "the character is past the limit of 20000 behaviours and references in blocks whose "
               "ends are not known";
    }
    if (is_unscheduled && block->stage != STAGE_BLOCKED &&
        timeline->open_count >= MAX_OPEN_BLOCKS) {
        return "the character is past the limit of 100 blocks at once whose ends are not known";
    }
    return NULL;
}

/* Gives the block a scheduler and a first solution. Returns false if it cannot be played. */
static bool schedule(Timeline *timeline, BmlTime now, Block *block, Report *report) {
    block->scheduler = scheduler_create(block->script, block->id, &timeline->targets, now, report);
    if (!voices_begin(timeline, now, block, report)) {
        return false;
    }
    if (review_ready_time(block) != BML_NEVER) {
        block->start = later(block->start, review_ready_time(block));
    }
    earlier_bind(timeline, block, report);
    review_solve(timeline, block, now, report);
    const char *limit = exceeded_limit(timeline, block);
    if (limit) {
        report_add(report, NULL, "%s", limit);
    }
    bool is_empty = block->script->rules == RULES_JSON && block->scheduler->is_empty;
    if (is_empty && report->issues.count == 0) {
        report_add(report, NULL, "the block has only constraints, and nothing for them to time");
    }
    return !limit && !is_empty && !review_lacks_required(block, report);
}

Block *timeline_propose(Timeline *timeline, BmlTime now, const BmlMessage *message, uint64_t sender,
                        Report *report) {
    uint64_t serial = timeline->last_serial + 1;
    Block *block = memory_allocate(sizeof *block);
    *block = (Block){serial,
                     .handle = timeline->handle_base + serial,
                     .sender = sender,
                     .script = script_retain(message->script),
                     .repertoire = repertoire_retain(message->repertoire),
                     .composition = message->composition};
    bool is_blocked = block_takes_turns(block) &&
                      !(TAILQ_EMPTY(&timeline->open) && TAILQ_EMPTY(&timeline->blocked));
    block->stage = is_blocked ? STAGE_BLOCKED : STAGE_UNREADY;
    block->turn = block_takes_turns(block) ? queue_next_turn(timeline) : (Turn){0};
    block->start = later(now, block_turn_time(block));
    block->id =
        message->id ? memory_copy_text(message->id) : memory_format("block-%" PRIu64, serial);
    if (block->script->needs_scheduler && !schedule(timeline, now, block, report)) {
        block_destroy(block);
        return NULL;
    }
    block->bytes = review_count_bytes(block);
    bool is_known =
        !is_blocked && review_ready_time(block) != BML_NEVER && review_knows_length(block);
    block->end = is_known ? block->start + block->script->length : BML_NEVER;
    return block;
}

BmlTime timeline_earliest_end(const Timeline *timeline, const Block *block) {
    BmlTime start = block->start;
    const Block *open = NULL;
    if (block->stage == STAGE_BLOCKED) {
        TAILQ_FOREACH(open, &timeline->open, open_link) {
            ARRAY_FOREACH(playback, *scheduler_playbacks(open->scheduler)) {
                start = later(start, open->start + playback_known_length(*playback));
            }
        }
        start += timeline->blocked_length;
    }
    return start + block_least_length(block, false);
}

/* Puts a block that has been added to the queue on the lists that its times call for. */
static void admit(Timeline *timeline, BmlTime now, Block *block) {
    if (block->scheduler) {
        voices_give_tickets(timeline, block);
        queue_set_awaits_audio(timeline, block, review_awaits_audio(block));
        block->unscheduled_size = block->end == BML_NEVER ? block->scheduler->size : 0;
        timeline->unscheduled_size += block->unscheduled_size;
    }
    if (block->stage == STAGE_BLOCKED) {
        queue_block(timeline, block);
        return;
    }
    if (review_ready_time(block) != BML_NEVER) {
        queue_note_start(timeline, block);
    }
    if (block->end != BML_NEVER) {
        queue_note_end(timeline, now, block);
    } else {
        queue_set_open(timeline, block, true);
    }
}

void timeline_submit(Timeline *timeline, BmlTime now, Block *block) {
    assert(block->serial == timeline->last_serial + 1);
    timeline->last_serial = block->serial;
    if (block->composition == COMPOSITION_REPLACE) {
        bool is_stop = block->script->rules == RULES_BML10 ||
                       (!block->scheduler && block->script->behaviours.count == 0);
        bool is_open = block->end == BML_NEVER;
        BmlTime end = is_open ? now : block->end;
        queue_remove_before(timeline, now, is_stop ? BML_NEVER : end);
        timeline->replacer = is_open ? block->serial : 0;
    }
    queue_add(timeline, block);
    admit(timeline, now, block);
    if (block->is_open || block->composition == COMPOSITION_REPLACE) {
        review_deadlines(timeline, now);
    }
}

size_t timeline_stop(Timeline *timeline, BmlTime now, BlockName name) {
    size_t count = name.id || name.handle ? queue_remove_named(timeline, now, name)
                                          : queue_remove_before(timeline, now, BML_NEVER);
    review_all(timeline, now);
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
    BmlTime next = earlier(next_running(timeline), next_start(timeline));
    return removed ? removed->end : earlier(next, timeline->deadline);
}

static Side present_dominant(const Timeline *timeline) {
    size_t count = timeline->dominant_changes.count;
    return count > 0 ? timeline->dominant_changes.items[count - 1].side : timeline->first_dominant;
}

/* A running gesture keeps the hand that was dominant when it began, so a few changes are kept. */
static void note_dominant(Timeline *timeline, DominantChange change) {
    const size_t most_kept = 8;
    DominantChange *kept = timeline->dominant_changes.items;
    size_t count = timeline->dominant_changes.count;
    if (change.side == present_dominant(timeline)) {
        return;
    }
    if (count == most_kept) {
        timeline->first_dominant = kept->side;
        memmove(kept, kept + 1, --timeline->dominant_changes.count * sizeof *kept);
    }
    ARRAY_PUSH(timeline->dominant_changes, change);
}

/* A named gesture is a series of moves, and its last would take a hand back from the CONTINUE that
 * has taken it over. Returns false for such a move. */
static bool claim_hands(Timeline *timeline, const Block *block, const Cue *cue) {
    const Behaviour *move = cue->behaviour;
    if (cue->sync != SYNC_START || !behaviour_has_part(move, GESTURE_PLAYED_BY_ARM)) {
        return true;
    }
    bool is_lost = false;
    for (Side side = SIDE_LEFT; side <= SIDE_RIGHT; side++) {
        uint64_t *taker = &timeline->hand_takers[side - SIDE_LEFT];
        if (!hand_includes(move->gesture.hand, present_dominant(timeline), side)) {
            continue;
        }
        is_lost |= *taker > block->serial;
        if (block->composition == COMPOSITION_CONTINUE && *taker < block->serial) {
            *taker = block->serial;
        }
    }
    bool is_in_composite = move->place == NULL;
    return !(is_lost && is_in_composite);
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
    return claim_hands(timeline, block, event.cue) ? event
                                                   : (Event){EVENT_INTERNAL, .time = event.time};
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
    BmlTime time = timeline->deadline;
    if (time < earlier(next_start(timeline), next_running(timeline))) {
        voices_meet_deadline(timeline, time);
        return (Event){EVENT_INTERNAL, .time = time};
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
                           .by_handover.order = BY_LATEST_HANDOVER,
                           .deadline = BML_NEVER,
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
