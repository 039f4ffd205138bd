#include "bml/timeline/earlier_blocks.h"

#include "base/vocabulary.h"

/* A queue may be very long, so a walk along it stops after this many blocks. */
enum { MOST_WALKED = 64 };

/* ---- References ---- */

static const Match no_match = {MATCH_NO_BEHAVIOUR, .time = BML_NEVER};

/* Finds a point, from the block's start, given the points of the behaviour that `reference` names.
 * If there is no such behaviour, "intro:end" and "intro:bml:end" mean the block itself. */
static Match match_point(PointSet set, const char *block_id, BmlTime length,
                         const Reference *reference) {
    const BmlTime own_sync[SYNC_COUNT] = {[SYNC_END] = length};
    if (!set.sync && strcmp(reference->behaviour, reference->block ? "bml" : block_id) == 0) {
        set = (PointSet){KIND_WAIT, .sync = own_sync};
    }
    if (!set.sync || (reference->block && strcmp(reference->block, block_id) != 0)) {
        return no_match;
    }
    Point point = point_find(set, reference);
    return (Match){point.status == POINT_ABSENT ? MATCH_NO_POINT : MATCH_FOUND,
                   .time = point_time(set, point)};
}

static Match match_in_block(const Block *block, const Reference *reference) {
    BmlTime length = block->end == BML_NEVER ? BML_NEVER : block->end - block->start;
    Match match =
        match_point(block_points(block, reference->behaviour), block->id, length, reference);
    match.time = match.time != BML_NEVER && block->stage >= STAGE_WAITING
                     ? block->start + match.time
                     : BML_NEVER;
    match.handle = block->handle;
    return match;
}

static Match match_in_past(const PastBlock *past, const Reference *reference) {
    BmlTime length = past->end - past->start;
    PointSet set = past_block_points(past, reference->behaviour);
    Match match = match_point(set, past->id, length, reference);
    BmlTime offset = set.sync ? point_find(set, reference).offset : reference->offset;
    bool is_named = reference->block ? strcmp(reference->block, past->id) == 0
                                     : match.outcome == MATCH_NO_POINT;
    if (match.outcome != MATCH_FOUND) {
        match.outcome = past->is_partial && is_named ? MATCH_FORGOTTEN : match.outcome;
    } else if (match.time == BML_NEVER || (past->was_stopped && match.time - offset > length)) {
        match.outcome = MATCH_CUT_OFF;
    } else {
        match.time += past->start;
    }
    return match;
}

/* The block that was matched before, when the point's time was not known. */
static Match search_again(const Timeline *timeline, const Reference *reference, Match last) {
    const Block *block = queue_find(timeline, (BlockName){.handle = last.handle});
    Match match = block ? match_in_block(block, reference) : no_match;
    ARRAY_FOREACH(past, timeline->history) {
        if (past->handle == last.handle && !past->was_stopped) {
            match = match_in_past(past, reference);
        }
    }
    match.outcome = match.outcome == MATCH_NO_BEHAVIOUR ? MATCH_REMOVED : match.outcome;
    return match;
}

/* The latest blocks; then any that has the id; then those that have ended, the latest first. Only
 * blocks older than `handle` count. */
static Match search_afresh(const Timeline *timeline, uint64_t handle, const Reference *reference) {
    Match match = no_match;
    const Block *block = TAILQ_LAST(&timeline->by_age, BlockList);
    for (int i = 0; block && i < MOST_WALKED && match.outcome == MATCH_NO_BEHAVIOUR; i++) {
        match = block->handle < handle ? match_in_block(block, reference) : no_match;
        block = TAILQ_PREV(block, BlockList, age_link);
    }
    if (match.outcome == MATCH_NO_BEHAVIOUR) {
        BlockName name = {.id = reference->block ? reference->block : reference->behaviour};
        block = queue_find(timeline, name);
        match = block && block->handle < handle ? match_in_block(block, reference) : no_match;
    }
    for (size_t i = timeline->history.count; i > 0 && match.outcome == MATCH_NO_BEHAVIOUR; i--) {
        const PastBlock *past = &timeline->history.items[i - 1];
        match = past->handle < handle ? match_in_past(past, reference) : no_match;
    }
    return match;
}

typedef struct {
    const Timeline *timeline;
    const Block *block;
} Seeker;

static Match search(const void *context, const Reference *reference, Match last) {
    const Seeker *seeker = context;
    Match match = last.handle ? search_again(seeker->timeline, reference, last)
                              : search_afresh(seeker->timeline, seeker->block->handle, reference);
    bool is_about_to_replace = seeker->block->composition == COMPOSITION_REPLACE &&
                               seeker->block->serial > seeker->timeline->last_serial;
    if (is_about_to_replace && match.outcome == MATCH_FOUND && match.time == BML_NEVER) {
        match.outcome = MATCH_REMOVED;
    }
    return match;
}

bool earlier_bind(const Timeline *timeline, Block *block, Report *report) {
    return bind_other_blocks(block->scheduler, search, &(Seeker){timeline, block}, report);
}

/* ---- Conflicts ---- */

/* A block whose voice is not ready is taken to start at once. */
static Placement placement_of(const Block *block) {
    return (Placement){block->serial, block->id, block->start};
}

/* Of a long queue, the oldest blocks matter to a MERGE, and the latest to one that follows. */
static void add_coming_changes(const Timeline *timeline, const Block *block, Occupancy *occupancy) {
    bool follows = block_takes_turns(block);
    const Block *other = follows ? TAILQ_LAST(&timeline->configuring, BlockList)
                                 : TAILQ_FIRST(&timeline->configuring);
    for (int i = 0; other && i < MOST_WALKED; i++) {
        bool is_replaced =
            block->composition == COMPOSITION_REPLACE && other->serial < block->serial;
        if (other != block && other->stage != STAGE_BLOCKED && !is_replaced) {
            occupancy_add_changes(occupancy, other->script, other->next_cue, placement_of(other));
        }
        other =
            follows ? TAILQ_PREV(other, BlockList, config_link) : TAILQ_NEXT(other, config_link);
    }
}

bool earlier_settle_conflicts(const Timeline *timeline, Block *block, Report *report) {
    Occupancy occupancy = {&timeline->targets, .dominant = timeline->first_dominant};
    ARRAY_FOREACH(change, timeline->dominant_changes) {
        ARRAY_PUSH(occupancy.changes, *change);
    }
    occupancy_add_changes(&occupancy, block->script, block->next_cue, placement_of(block));
    add_coming_changes(timeline, block, &occupancy);

    /* Only a MERGE gives way to earlier blocks; a CONTINUE takes over from what is left of them.
     * The oldest are those that are running or next. */
    const Block *other =
        block->composition == COMPOSITION_MERGE ? TAILQ_FIRST(&timeline->by_age) : NULL;
    for (int i = 0; other && other->serial < block->serial && i < MOST_WALKED; i++) {
        if (other->stage != STAGE_BLOCKED) {
            occupancy_add_claims(&occupancy, other->script, placement_of(other), block->start);
        }
        other = TAILQ_NEXT(other, age_link);
    }
    bool has_changed = conflicts_settle(block->scheduler, placement_of(block), &occupancy, report);
    free(occupancy.changes.items);
    free(occupancy.claims.items);
    return has_changed;
}
