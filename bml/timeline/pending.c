/* Blocks whose times depend on audio that has yet to come: their own, or that of a block which they
 * follow or refer to. */
#include "bml/timeline/outside.h"
#include "bml/timeline/places.h"

#include <string.h>

/* A voice that has had nothing to play for this long is taken to be over. */
enum { PATIENCE_SECONDS = 10 };

/* The synthesizer answers for itself, unless a recording of it was cut short, or it is swamped. */
enum { SYNTHESIS_PATIENCE_SECONDS = 120 };

/* Clears the report. */
static bool awaits_voice(const Block *block) {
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
    return !block->scheduler || scheduler_is_final(block->scheduler);
}

/* Only a MERGE has earlier blocks beside it. */
static bool settle_conflicts(const Timeline *timeline, Block *block, Report *report) {
    if (block->script->rules != RULES_BML10 || ready_time(block) == BML_NEVER ||
        block->stage == STAGE_BEHIND) {
        return false;
    }
    Claims claims =
        block->composition == COMPOSITION_MERGE
            ? outside_claims(&(Viewpoint){timeline, .serial = block->serial}, block->start)
            : (Claims){0};
    bool has_dropped = scheduler_settle_conflicts(block->scheduler, block->start, &claims,
                                                  &timeline->targets, report);
    free(claims.items);
    return has_dropped;
}

/* Before the plan learns anything, it must know what has begun and so can no longer be dropped. */
static void note_time(Block *block, BmlTime now) {
    if (block->scheduler && block->stage == STAGE_RUNNING) {
        scheduler_note_time(block->scheduler, now - block->start);
    }
}

static void solve_again(const Timeline *timeline, Block *block, BmlTime now, Report *report) {
    BmlTime reached = block->stage == STAGE_RUNNING ? now : BML_NEVER;
    do {
        block_revise(block, scheduler_solve(block->scheduler, block->start, reached, report), now);
    } while (settle_conflicts(timeline, block, report));
    block->is_stale = false;
}

static bool look_outside(const Timeline *timeline, Block *block, Report *report) {
    bool is_about_to_replace =
        block->composition == COMPOSITION_REPLACE && block->serial > timeline->last_serial;
    return scheduler_look_outside(
        block->scheduler, outside_from(&(Viewpoint){timeline, block->serial, is_about_to_replace}),
        report);
}

/* BML 1.0 has a warning for the block, as well as the one for its behaviour. */
static bool is_abandoned(const Block *block, Report *report) {
    bool lacks_required = scheduler_lacks_required(block->scheduler);
    if (lacks_required && block->script->rules == RULES_BML10) {
        report_add(report, NULL, LACKS_REQUIRED);
    }
    return lacks_required;
}

/* ---- Arriving and leaving ---- */

static const char *limit_passed(const Timeline *timeline, const Block *block) {
    if (block->composition == COMPOSITION_REPLACE) {
        return NULL;
    }
    if (awaits_voice(block) && timeline->unheard_count >= MAX_UNHEARD_BLOCKS) {
        return "the character is past the limit of 1000 blocks that await audio";
    }
    bool is_unscheduled = block->stage == STAGE_BEHIND || !knows_its_length(block);
    if (is_unscheduled &&
        timeline->unscheduled_size + scheduler_size(block->scheduler) > MAX_UNSCHEDULED) {
        return "the character is past the limit of 20000 behaviours and references in blocks whose "
               "ends are not known";
    }
    return block->stage != STAGE_BEHIND && !knows_its_length(block) &&
                   timeline->open_count >= MAX_OPEN_BLOCKS
               ? "the character is past the limit of 100 blocks at once whose ends are not known"
               : NULL;
}

bool pending_prepare(Timeline *timeline, BmlTime now, Block *block, Report *report) {
    bool is_blocked = !TAILQ_EMPTY(&timeline->open) || !TAILQ_EMPTY(&timeline->behind);
    block->stage =
        block->composition == COMPOSITION_APPEND && is_blocked ? STAGE_BEHIND : STAGE_UNREADY;
    if (block->script->is_draft) {
        block->scheduler =
            scheduler_create(block->script, block->id, &timeline->targets, now, report);
        block->start =
            ready_time(block) == BML_NEVER ? block->start : later(block->start, ready_time(block));
        look_outside(timeline, block, report);
        solve_again(timeline, block, now, report);
        block_weigh(block);
        const char *limit = limit_passed(timeline, block);
        if (limit) {
            report_add(report, NULL, "%s", limit);
        }
        bool is_empty =
            block->script->rules == RULES_JSON && scheduler_has_nothing_left(block->scheduler);
        if (is_empty && report->issues.count == 0) {
            report_add(report, NULL,
                       "the block has only constraints, and nothing for them to time");
        }
        if (limit || is_empty || is_abandoned(block, report)) {
            return false;
        }
    }
    bool is_known =
        block->stage != STAGE_BEHIND && ready_time(block) != BML_NEVER && knows_its_length(block);
    block->end = is_known ? block->start + block->script->length : BML_NEVER;
    return true;
}

static void set_unheard(Timeline *timeline, Block *block, bool is_unheard) {
    if (is_unheard && !block->is_unheard) {
        TAILQ_INSERT_TAIL(&timeline->unheard, block, unheard_link);
    } else if (!is_unheard && block->is_unheard) {
        TAILQ_REMOVE(&timeline->unheard, block, unheard_link);
    }
    timeline->unheard_count += (size_t)(is_unheard - block->is_unheard);
    block->is_unheard = is_unheard;
}

static void close_block(Timeline *timeline, Block *block) {
    timeline->unscheduled_size -= block->unscheduled_size;
    block->unscheduled_size = 0;
    if (block->is_open) {
        TAILQ_REMOVE(&timeline->open, block, open_link);
        timeline->open_count--;
        block->is_open = false;
    }
}

void pending_admit(Timeline *timeline, BmlTime now, Block *block) {
    if (block->scheduler) {
        ARRAY_FOREACH(playback, *scheduler_playbacks(block->scheduler)) {
            bool is_ordered =
                (*playback)->voice->source == SOURCE_TEXT && !(*playback)->voice->is_complete;
            (*playback)->ticket = is_ordered ? ++timeline->last_ticket : 0;
        }
        set_unheard(timeline, block, awaits_voice(block));
        block->unscheduled_size = block->end == BML_NEVER ? scheduler_size(block->scheduler) : 0;
        timeline->unscheduled_size += block->unscheduled_size;
    }
    if (block->stage == STAGE_BEHIND) {
        TAILQ_INSERT_TAIL(&timeline->behind, block, link);
        return;
    }
    if (ready_time(block) != BML_NEVER) {
        timeline_enqueue(timeline, block);
    }
    if (block->end != BML_NEVER) {
        timeline_note_end(timeline, now, block);
        return;
    }
    TAILQ_INSERT_TAIL(&timeline->open, block, open_link);
    timeline->open_count++;
    block->is_open = true;
}

/* The first APPEND that came after it waits until then, and passes that on to the rest. */
static void hand_on(Timeline *timeline, const Block *block, BmlTime time) {
    Block *heir = TAILQ_FIRST(&timeline->behind);
    if (heir && heir->serial < block->serial) {
        heir = NULL;
        for (Block *next = TAILQ_LAST(&timeline->behind, BlockList); next->serial > block->serial;
             next = TAILQ_PREV(next, BlockList, link)) {
            heir = next;
        }
    }
    if (heir) {
        heir->start = later(heir->start, time);
    }
}

void pending_forget(Timeline *timeline, Block *block) {
    if (block->stage == STAGE_BEHIND) {
        Block *next = TAILQ_NEXT(block, link);
        if (next) {
            next->start = later(next->start, block->start);
        }
        TAILQ_REMOVE(&timeline->behind, block, link);
    } else if (block->is_open) {
        hand_on(timeline, block, block->start);
    }
    close_block(timeline, block);
    set_unheard(timeline, block, false);
}

/* ---- Learning their times ---- */

static void settle(Timeline *timeline, BmlTime now, Block *block) {
    block->end = later(block->start + block->script->length, now);
    close_block(timeline, block);
    hand_on(timeline, block, block->end);
    timeline_note_end(timeline, now, block);
    listener_notify(&timeline->listener, block, BML_SCHEDULED, &(Report){0});
}

static void weigh_again(Timeline *timeline, Block *block) {
    timeline->bytes -= block->bytes;
    block_weigh(block);
    timeline->bytes += block->bytes;
}

static void review(Timeline *timeline, BmlTime now, Block *block) {
    if (block->stage == STAGE_UNREADY && ready_time(block) != BML_NEVER) {
        block->start = later(later(block->start, now), ready_time(block));
        block->is_stale = true;
        timeline_enqueue(timeline, block);
    }
    Report report = {0};
    note_time(block, now);
    block->is_stale |= block->scheduler && look_outside(timeline, block, &report);
    if (block->scheduler && block->is_stale && block->stage != STAGE_UNREADY) {
        solve_again(timeline, block, now, &report);
        weigh_again(timeline, block);
        set_unheard(timeline, block, awaits_voice(block));
    }
    if (block->scheduler && is_abandoned(block, &report)) {
        listener_notify(&timeline->listener, block, BML_FAILED, &report);
        timeline_remove(timeline, now, block);
        return;
    }
    listener_notify(&timeline->listener, block, BML_WARNED, &report);
    if (block->stage != STAGE_UNREADY && knows_its_length(block)) {
        settle(timeline, now, block);
    }
    if (block->stage == STAGE_RUNNING) {
        heap_reorder(&timeline->running, block);
    }
}

/* The first APPEND, if no block that came before it is open any more. */
static Block *release_next(Timeline *timeline) {
    Block *block = TAILQ_FIRST(&timeline->behind);
    const Block *oldest = TAILQ_FIRST(&timeline->open);
    if (!block || (oldest && oldest->serial < block->serial)) {
        return NULL;
    }
    TAILQ_REMOVE(&timeline->behind, block, link);
    TAILQ_INSERT_HEAD(&timeline->open, block, open_link);
    timeline->open_count++;
    block->is_open = true;
    block->stage = STAGE_UNREADY;
    block->start = earlier(block->start, timeline->latest_end); /* what it followed may have gone */
    return block;
}

/* It counts from when the audio was needed, which for one that waits on another block is not yet.
 */
static BmlTime patience_end(const Block *block, const VoicePlayback *playback) {
    BmlTime needed = later(playback->fed, block->start);
    if (block->stage != STAGE_UNREADY && playback->due != BML_NEVER) {
        needed = later(needed, block->start + playback->due +
                                   playback_offset(playback, playback->voice->length));
    }
    bool can_wait = block->stage != STAGE_UNREADY && playback->due == BML_NEVER &&
                    scheduler_awaits_outside(block->scheduler);
    return playback->voice->is_complete || can_wait
               ? BML_NEVER
               : needed + (playback->ticket ? SYNTHESIS_PATIENCE_SECONDS : PATIENCE_SECONDS) *
                              BML_SECOND;
}

void pending_find_patience_end(Timeline *timeline) {
    timeline->patience_end = BML_NEVER;
    const Block *block = NULL;
    TAILQ_FOREACH(block, &timeline->open, open_link) {
        ARRAY_FOREACH(playback, *scheduler_playbacks(block->scheduler)) {
            timeline->patience_end =
                earlier(timeline->patience_end, patience_end(block, *playback));
        }
    }
}

/* Settling a REPLACE removes only older blocks, so the next open one outlives each review. */
void pending_review(Timeline *timeline, BmlTime now) {
    for (bool has_released = true; has_released;) {
        for (Block *block = TAILQ_FIRST(&timeline->open), *next = NULL; block; block = next) {
            next = TAILQ_NEXT(block, open_link);
            review(timeline, now, block);
        }
        has_released = false;
        for (Block *block = NULL; (block = release_next(timeline)); has_released = true) {
            block->start = later(block->start, now);
            review(timeline, now, block);
        }
    }
    pending_find_patience_end(timeline);
}

/* ---- Voices ---- */

Awaited timeline_find_awaited(const Timeline *timeline, uint64_t ticket, BlockName name) {
    Block *block = NULL;
    TAILQ_FOREACH(block, &timeline->unheard, unheard_link) {
        ARRAY_FOREACH(playback, *scheduler_playbacks(block->scheduler)) {
            if ((*playback)->ticket == ticket && !(*playback)->voice->is_complete &&
                block_has_name(block, name)) {
                return (Awaited){block, *playback};
            }
        }
    }
    return (Awaited){0};
}

/* Most chunks move nothing, and only bring more words to report. Returns false for the others. */
static bool extend_script(Awaited awaited, BmlTime now, Report *report) {
    Block *block = awaited.block;
    return block->stage >= STAGE_WAITING && !awaited.playback->voice->is_complete &&
           !scheduler_look_inside(block->scheduler, report) &&
           script_cue_fresh(block->script, awaited.playback, now - block->start);
}

static void feed(Timeline *timeline, BmlTime now, Awaited awaited, const Chunk *chunk,
                 Report *report) {
    note_time(awaited.block, now);
    size_t pauses = awaited.playback->pauses.count;
    playback_feed(awaited.playback, chunk, now, report);
    awaited.block->is_stale = awaited.block->is_stale || awaited.playback->pauses.count > pauses ||
                              !extend_script(awaited, now, report);
    listener_notify(&timeline->listener, awaited.block, BML_WARNED, report);
    weigh_again(timeline, awaited.block);
    set_unheard(timeline, awaited.block, awaits_voice(awaited.block));
}

void timeline_feed(Timeline *timeline, BmlTime now, Awaited awaited, const Chunk *chunk) {
    feed(timeline, now, awaited, chunk, &(Report){0});
    pending_review(timeline, now);
}

void timeline_abandon(Timeline *timeline, BmlTime now, Block *block, const char *cause) {
    Report report = {0};
    report_add(&report, NULL, "%s", cause);
    listener_notify(&timeline->listener, block, BML_FAILED, &report);
    timeline_remove(timeline, now, block);
    pending_review(timeline, now);
}

static Awaited first_overdue(const Timeline *timeline, BmlTime now) {
    Block *block = NULL;
    TAILQ_FOREACH(block, &timeline->open, open_link) {
        ARRAY_FOREACH(playback, *scheduler_playbacks(block->scheduler)) {
            if (patience_end(block, *playback) <= now) {
                return (Awaited){block, *playback};
            }
        }
    }
    return (Awaited){0};
}

void pending_give_up(Timeline *timeline, BmlTime now) {
    Awaited awaited = first_overdue(timeline, now);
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
                   PATIENCE_SECONDS);
        feed(timeline, now, awaited, &(Chunk){.is_last = true}, &report);
    }
    pending_review(timeline, now);
}
