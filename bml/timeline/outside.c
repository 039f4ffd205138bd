#include "bml/timeline/outside.h"

#include "base/vocabulary.h"

#include <search.h>

/* A reference that names no block is looked for in so many of the latest. */
enum { MOST_LOOKED_AT = 64 };

static const Sighting nothing = {SIGHTING_NO_BEHAVIOUR, .time = BML_NEVER};

/* "intro:end" and "intro:bml:end" are the end of the block itself. */
static Sighting find_block_point(const Block *block, const Reference *reference) {
    const char *own_name = reference->block ? "bml" : block->id;
    Token point = token_of(reference->point);
    if (strcmp(reference->behaviour, own_name) != 0) {
        return nothing;
    }
    if (!token_is(point, "start") && !token_is(point, "end")) {
        return (Sighting){SIGHTING_NO_POINT, .time = BML_NEVER};
    }
    BmlTime time = token_is(point, "start") ? block->start : block->end;
    return (Sighting){SIGHTING_FOUND,
                      .time = time == BML_NEVER ? time : time - block->start + reference->offset};
}

static Sighting find_in(const Block *block, const Reference *reference) {
    if (reference->block && strcmp(reference->block, block->id) != 0) {
        return nothing;
    }
    Sighting sighting = block->scheduler ? scheduler_find(block->scheduler, reference)
                                         : script_find_point(block->script, reference);
    sighting =
        sighting.outcome == SIGHTING_NO_BEHAVIOUR ? find_block_point(block, reference) : sighting;
    bool is_known = sighting.time != BML_NEVER && block->stage >= STAGE_WAITING;
    return (Sighting){sighting.outcome, block->serial, block->id,
                      is_known ? block->start + sighting.time : BML_NEVER};
}

static Sighting find_among_latest(const Viewpoint *viewpoint, const Reference *reference) {
    const Block *block = TAILQ_LAST(&viewpoint->timeline->by_age, BlockList);
    for (int i = 0; block && i < MOST_LOOKED_AT;
         i++, block = TAILQ_PREV(block, BlockList, age_link)) {
        Sighting sighting = block->serial < viewpoint->serial ? find_in(block, reference) : nothing;
        if (sighting.outcome != SIGHTING_NO_BEHAVIOUR) {
            return sighting;
        }
    }
    return nothing;
}

static Sighting find_anywhere(const Viewpoint *viewpoint, const Reference *reference,
                              Sighting last) {
    Sighting sighting = last.block ? nothing : find_among_latest(viewpoint, reference);
    if (sighting.outcome != SIGHTING_NO_BEHAVIOUR) {
        return sighting;
    }
    const char *named = reference->block ? reference->block : reference->behaviour;
    const Block wanted = {last.block, .id = (char *)(last.block ? last.block_id : named)};
    Block *const *found = tfind(&wanted, &viewpoint->timeline->by_id, block_compare_ids);
    return found && (*found)->serial < viewpoint->serial ? find_in(*found, reference) : nothing;
}

static Sighting find(void *context, const Reference *reference, Sighting last) {
    const Viewpoint *viewpoint = context;
    Sighting sighting = find_anywhere(viewpoint, reference, last);
    if (viewpoint->removes_them && sighting.outcome == SIGHTING_FOUND &&
        sighting.time == BML_NEVER) {
        sighting.outcome = SIGHTING_NO_BEHAVIOUR;
    }
    return sighting;
}

static void add_claims(const Block *block, const TargetTable *targets, BmlTime time,
                       Claims *claims) {
    ARRAY_FOREACH(behaviour, block->script->behaviours) {
        BmlTime sync[SYNC_COUNT];
        for (Sync point = SYNC_START; point < SYNC_COUNT; point++) {
            sync[point] = block->start + behaviour->sync[point];
        }
        Claim claim = claim_of(behaviour, sync, targets);
        claim.block = block->id;
        if (claim.parts && claim.relax > time && claims->count < MAX_SCHEDULED) {
            ARRAY_PUSH(*claims, claim);
        }
    }
}

/* Of the oldest blocks, which are those that run and are next. One whose voice is not ready is
 * taken to start at once. */
Claims outside_claims(const Viewpoint *viewpoint, BmlTime time) {
    const Timeline *timeline = viewpoint->timeline;
    Claims claims = {0};
    const Block *block = TAILQ_FIRST(&timeline->by_age);
    for (int i = 0; block && block->serial < viewpoint->serial && i < MOST_LOOKED_AT; i++) {
        if (block->stage != STAGE_BEHIND) {
            add_claims(block, &timeline->targets, time, &claims);
        }
        block = TAILQ_NEXT(block, age_link);
    }
    return claims;
}

Outside outside_from(Viewpoint *viewpoint) {
    return (Outside){find, viewpoint};
}
