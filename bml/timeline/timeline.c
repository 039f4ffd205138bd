#include "bml/timeline/timeline.h"

#include "bml/timeline/earlier_blocks.h"

#include <assert.h>
#include <inttypes.h>

/* A stream that has had nothing to play for this long is taken to be over. */
enum { STREAM_TIMEOUT_SECONDS = 10 };

/* A synthesizer reports its own failures. This is for one that is overloaded, and for a recording
 * that was cut short. */
enum { SYNTHESIS_TIMEOUT_SECONDS = 120 };

static size_t bytes_of(const Block *block) {
    return sizeof *block + strlen(block->id) + block->script->bytes +
           (block->scheduler ? scheduler_bytes(block->scheduler) : 0);
}

static bool awaits_audio(const Block *block) {
    bool awaits = false;
    ARRAY_FOREACH(playback, *scheduler_playbacks(block->scheduler)) {
        awaits |= !(*playback)->voice->is_complete;
    }
    return awaits;
}

static BmlTime ready_time(const Block *block) {
    return block->scheduler ? scheduler_ready(block->scheduler) : 0;
}

static bool knows_its_length(const Block *block) {
    return !block->scheduler || block->scheduler->is_final;
}

/* Call it before the scheduler learns anything, so that it neither moves nor drops what has begun.
 */
static void fix_begun(Block *block, BmlTime now) {
    if (block->scheduler && block->stage == STAGE_RUNNING) {
        scheduler_fix_begun(block->scheduler, now - block->start);
    }
}

static void solve_block(const Timeline *timeline, Block *block, BmlTime now, Report *report) {
    bool is_running = block->stage == STAGE_RUNNING;
    BmlTime reached = is_running ? now : BML_NEVER;
    do {
        script_release(block->script);
        block->script = scheduler_solve(block->scheduler, block->start, reached, report);
        block->next_cue = 0;
        while (is_running && block_next_cue(block) && block_next_time(block) <= now) {
            block->next_cue++; /* it has been handled */
        }
    } while (block->script->rules == RULES_BML10 && ready_time(block) != BML_NEVER &&
             block->stage != STAGE_BLOCKED && earlier_settle_conflicts(timeline, block, report));
    block->is_stale = false;
}

/* BML 1.0 has a warning for the block, as well as the one for its behaviour. */
static bool lacks_required(const Block *block, Report *report) {
    bool lacks = scheduler_lacks_required(block->scheduler);
    if (lacks && block->script->rules == RULES_BML10) {
        report_add(report, NULL, LACKS_REQUIRED);
    }
    return lacks;
}

/* The wait counts from when the audio was needed. A speech that is timed by another block does not
 * need its audio until that time is known. */
static BmlTime timeout_of(const Block *block, const VoicePlayback *playback) {
    BmlTime needed = later(playback->fed, block->start);
    if (block->stage != STAGE_UNREADY && playback->due != BML_NEVER) {
        needed = later(needed, block->start + playback->due +
                                   playback_offset(playback, playback->voice->length));
    }
    bool can_wait = block->stage != STAGE_UNREADY && playback->due == BML_NEVER &&
                    bind_awaits_other_blocks(block->scheduler);
    return playback->voice->is_complete || can_wait
               ? BML_NEVER
               : needed + (playback->ticket ? SYNTHESIS_TIMEOUT_SECONDS : STREAM_TIMEOUT_SECONDS) *
                              BML_SECOND;
}

typedef struct {
    BmlTime time; /* BML_NEVER if no voice is awaited */
    PendingVoice voice;
} Timeout;

static Timeout first_timeout(const Timeline *timeline) {
    Timeout first = {.time = BML_NEVER};
    Block *block = NULL;
    TAILQ_FOREACH(block, &timeline->open, open_link) {
        ARRAY_FOREACH(playback, *scheduler_playbacks(block->scheduler)) {
            BmlTime time = timeout_of(block, *playback);
            first = time < first.time ? (Timeout){time, {block, *playback}} : first;
        }
    }
    return first;
}

/* ---- Arriving ---- */

static const char *exceeded_limit(const Timeline *timeline, const Block *block) {
    if (block->composition == COMPOSITION_REPLACE) {
        return NULL;
    }
    if (awaits_audio(block) && timeline->awaiting_audio_count >= MAX_BLOCKS_AWAITING_AUDIO) {
        return "the character is past the limit of 1000 blocks that await audio";
    }
    bool is_unscheduled = block->stage == STAGE_BLOCKED || !knows_its_length(block);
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
    if (ready_time(block) != BML_NEVER) {
        block->start = later(block->start, ready_time(block));
    }
    earlier_bind(timeline, block, report);
    solve_block(timeline, block, now, report);
    const char *limit = exceeded_limit(timeline, block);
    if (limit) {
        report_add(report, NULL, "%s", limit);
    }
    bool is_empty = block->script->rules == RULES_JSON && block->scheduler->is_empty;
    if (is_empty && report->issues.count == 0) {
        report_add(report, NULL, "the block has only constraints, and nothing for them to time");
    }
    return !limit && !is_empty && !lacks_required(block, report);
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
    block->bytes = bytes_of(block);
    bool is_known = !is_blocked && ready_time(block) != BML_NEVER && knows_its_length(block);
    block->end = is_known ? block->start + block->script->length : BML_NEVER;
    return block;
}

/* Puts a block that has been added to the queue on the lists that its times call for. */
static void admit(Timeline *timeline, BmlTime now, Block *block) {
    if (block->scheduler) {
        ARRAY_FOREACH(playback, *scheduler_playbacks(block->scheduler)) {
            bool needs_synthesis =
                (*playback)->voice->source == SOURCE_TEXT && !(*playback)->voice->is_complete;
            (*playback)->ticket = needs_synthesis ? ++timeline->last_ticket : 0;
        }
        queue_set_awaits_audio(timeline, block, awaits_audio(block));
        block->unscheduled_size = block->end == BML_NEVER ? block->scheduler->size : 0;
        timeline->unscheduled_size += block->unscheduled_size;
    }
    if (block->stage == STAGE_BLOCKED) {
        TAILQ_INSERT_TAIL(&timeline->blocked, block, link);
        return;
    }
    if (ready_time(block) != BML_NEVER) {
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
        timeline->timeout = first_timeout(timeline).time;
    }
}

/* ---- Learning their times ---- */

/* Call it when the block's voices or its solution have changed. */
static void note_change(Timeline *timeline, Block *block) {
    timeline->bytes -= block->bytes;
    block->bytes = bytes_of(block);
    timeline->bytes += block->bytes;
    queue_set_awaits_audio(timeline, block, awaits_audio(block));
}

static void review(Timeline *timeline, BmlTime now, Block *block) {
    if (block->stage == STAGE_UNREADY && ready_time(block) != BML_NEVER) {
        block->start = later(later(block->start, now), ready_time(block));
        block->is_stale = true;
        queue_note_start(timeline, block);
    }
    Report report = {0};
    fix_begun(block, now);
    block->is_stale |= block->scheduler && earlier_bind(timeline, block, &report);
    if (block->scheduler && block->is_stale && block->stage != STAGE_UNREADY) {
        solve_block(timeline, block, now, &report);
        note_change(timeline, block);
    }
    if (block->scheduler && lacks_required(block, &report)) {
        listener_notify(&timeline->listener, block, BML_FAILED, &report);
        queue_remove(timeline, now, block);
        return;
    }
    listener_notify(&timeline->listener, block, BML_WARNED, &report);
    if (block->stage != STAGE_UNREADY && knows_its_length(block)) {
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
    TAILQ_REMOVE(&timeline->blocked, block, link);
    queue_set_open(timeline, block, true);
    block->stage = STAGE_UNREADY;
    Turn left = queue_next_turn(timeline); /* blocks may have been removed */
    block->turn =
        (Turn){earlier(block->turn.end, left.end), earlier(block->turn.handover, left.handover)};
    block->start = block_turn_time(block);
    return block;
}

/* Times every block that can now be timed. A REPLACE that learns its end removes only older blocks,
 * so `next` outlives each review. */
static void review_all(Timeline *timeline, BmlTime now) {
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
    timeline->timeout = first_timeout(timeline).time;
}

size_t timeline_stop(Timeline *timeline, BmlTime now, BlockName name) {
    size_t count = name.id || name.handle ? queue_remove_named(timeline, now, name)
                                          : queue_remove_before(timeline, now, BML_NEVER);
    review_all(timeline, now);
    return count;
}

/* ---- Voices ---- */

PendingVoice timeline_find_voice(const Timeline *timeline, uint64_t ticket, BlockName name) {
    Block *block = NULL;
    TAILQ_FOREACH(block, &timeline->awaiting_audio, audio_link) {
        ARRAY_FOREACH(playback, *scheduler_playbacks(block->scheduler)) {
            if ((*playback)->ticket == ticket && !(*playback)->voice->is_complete &&
                block_has_name(block, name)) {
                return (PendingVoice){block, *playback};
            }
        }
    }
    return (PendingVoice){0};
}

/* Most chunks move nothing, and only bring more words to report. This adds their cues. It returns
 * false if the block must be solved again instead. */
static bool extend_script(PendingVoice awaited, BmlTime now, Report *report) {
    Block *block = awaited.block;
    return block->stage >= STAGE_WAITING && !awaited.playback->voice->is_complete &&
           bind_words(block->scheduler, report) == block->scheduler->awaited_words &&
           script_cue_newly_reached(block->script, awaited.playback, now - block->start);
}

static void feed(Timeline *timeline, BmlTime now, PendingVoice awaited, const Chunk *chunk,
                 Report *report) {
    assert(!awaited.playback->voice->is_complete);
    fix_begun(awaited.block, now);
    size_t pauses = awaited.playback->pauses.count;
    playback_feed(awaited.playback, chunk, now, report);
    awaited.block->is_stale = awaited.block->is_stale || awaited.playback->pauses.count > pauses ||
                              !extend_script(awaited, now, report);
    listener_notify(&timeline->listener, awaited.block, BML_WARNED, report);
    note_change(timeline, awaited.block);
}

void timeline_feed(Timeline *timeline, BmlTime now, PendingVoice awaited, const Chunk *chunk) {
    feed(timeline, now, awaited, chunk, &(Report){0});
    review_all(timeline, now);
}

void timeline_abandon(Timeline *timeline, BmlTime now, Block *block, const char *cause) {
    Report report = {0};
    report_add(&report, NULL, "%s", cause);
    listener_notify(&timeline->listener, block, BML_FAILED, &report);
    queue_remove(timeline, now, block);
    review_all(timeline, now);
}

/* Ends the first voice that has been awaited for too long. */
static void time_out(Timeline *timeline, BmlTime now) {
    Timeout first = first_timeout(timeline);
    PendingVoice awaited = first.time <= now ? first.voice : (PendingVoice){0};
    if (awaited.block && awaited.playback->ticket) {
        timeline_abandon(timeline, now, awaited.block,
                         "the voice has not got to this text in two minutes");
        return;
    }
    if (awaited.block) {
        Report report = {0};
        report_add(&report, NULL,
                   "no audio has come for %d seconds, so the speech is ended; a stream's final "
                   "chunk has \"last\":true",
                   STREAM_TIMEOUT_SECONDS);
        feed(timeline, now, awaited, &(Chunk){.is_last = true}, &report);
    }
    review_all(timeline, now);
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
    return removed ? removed->end : earlier(next, timeline->timeout);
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
    BmlTime time = timeline->timeout;
    if (time < earlier(next_start(timeline), next_running(timeline))) {
        time_out(timeline, time);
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
