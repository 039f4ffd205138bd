#include "realizer/planner/low_priority.h"

#include "bml/model/composite.h"

#include <assert.h>
#include <string.h>

typedef struct LowBlock {
    const Block *block;
    size_t next; /* in its script's `low_priority` */
    bool has_warned;
} LowBlock;

typedef struct LowBehaviour {
    BmlTime due;       /* of its next part, or BML_NEVER once all have started */
    BmlTime yields;    /* when it must stop for a sign that is coming, or BML_NEVER */
    BmlTime forgotten; /* when it can no longer be moving anything */
    uint64_t block;
    uint64_t owner;  /* by which the body knows it; 0 until it starts */
    BodyParts parts; /* that it may still use */
    size_t next_cue; /* of a named gesture's script */
    Behaviour behaviour;
} LowBehaviour;

/* The warning in take_from_block names this number. */
enum { MAX_LOW_BEHAVIOURS = 64 };

/* A move that was slowed ends this much late at most. */
static const BmlTime longest_overrun = MILLISECONDS(500);

/* A part is used only if it stays free for this long after the peak. */
static const BmlTime shortest_hold = MILLISECONDS(150);

/* Everything has eased out this long after it is interrupted. */
static const BmlTime time_to_clear = MILLISECONDS(1100);

/* The body knows each behaviour by a number above this, which no block has. */
static const uint64_t first_owner = UINT64_C(1) << 63;

void low_priority_init(LowPriority *low, Timeline *timeline, Body *body, FaceSet *face_set) {
    *low = (LowPriority){timeline,
                         body,
                         face_set,
                         .last_owner = first_owner,
                         .next_event = BML_NEVER,
                         .all_over = BML_NEVER};
}

void low_priority_clear(LowPriority *low) {
    ARRAY_FOREACH(entry, low->behaviours) {
        behaviour_clear(&entry->behaviour);
    }
    ARRAY_CLEAR(low->behaviours);
    ARRAY_CLEAR(low->blocks);
}

/* ---- Who uses what ---- */

/* A named gesture's parts are behaviours of their own, so it uses nothing itself. */
static BodyParts parts_used_by(const Behaviour *behaviour, Side dominant) {
    const Gesture *gesture = &behaviour->gesture;
    const BodyPosture *posture = &behaviour->posture;
    switch (behaviour->kind) {
    case KIND_FACE:
        return behaviour->face.lexemes.count > 0 ? USES_LEXEMES : USES_EMOTION;
    case KIND_GAZE:
        return USES_GAZE;
    case KIND_HEAD:
        return USES_HEAD;
    case KIND_POINTING:
        return USES_ARMS;
    case KIND_GESTURE:
        return (gesture->parts & GESTURE_BODY ? USES_TRUNK : 0U) |
               (gesture->parts & GESTURE_CONSTELLATION ? USES_ARMS : 0U) |
               (gesture->parts & GESTURE_PLAYED_BY_ARM ? uses_hand(gesture->hand, dominant) : 0U);
    case KIND_POSTURE:
        return (posture->arms[0] > LIMB_NEUTRAL ? USES_LEFT_ARM : 0U) |
               (posture->arms[1] > LIMB_NEUTRAL ? USES_RIGHT_ARM : 0U);
    default:
        return 0;
    }
}

/* What a behaviour of normal priority keeps for itself. */
static BodyParts parts_claimed_by(const Behaviour *behaviour, Side dominant) {
    BodyParts parts =
        behaviour_may_be_sign(behaviour) ? USES_ALL : parts_used_by(behaviour, dominant);
    parts |= parts & USES_FACE ? USES_FACE : 0U;
    return parts | (parts & USES_GAZE ? USES_HEAD : 0U);
}

/* What other behaviours claim between `now` and `until`. */
typedef struct {
    BmlTime now, until;
    BodyParts taken;
    BmlTime first_sign; /* the start of the next one, whenever that is */
    size_t budget;      /* behaviours that may yet be looked at */
} Claims;

static void add_claims(Claims *claims, const Block *block, Side dominant) {
    if (block->script->behaviours.count >= claims->budget) {
        *claims = (Claims){.taken = USES_ALL};
        return;
    }
    claims->budget -= block->script->behaviours.count + 1;
    ARRAY_FOREACH(behaviour, block->script->behaviours) {
        BmlTime start = block->start + behaviour->sync[SYNC_START];
        /* A named gesture's hand may be taken on its way back to rest. */
        bool is_loose =
            behaviour->kind == KIND_GESTURE && behaviour->gesture.manner == MANNER_LOOSE;
        if (block->start + behaviour->sync[is_loose ? SYNC_RELAX : SYNC_END] <= claims->now) {
            continue;
        }
        if (behaviour_may_be_sign(behaviour)) {
            start -= time_to_clear;
            claims->first_sign = earlier(claims->first_sign, start);
        }
        claims->taken |= start < claims->until ? parts_claimed_by(behaviour, dominant) : 0;
    }
}

/* A character that is too busy to look through has nothing free. */
static Claims find_claims(const LowPriority *low, BmlTime now, BmlTime until, BmlTime end) {
    const size_t most_looked_at = 5000;
    Side dominant = body_status(low->body).dominant;
    Claims claims = {now, until, body_shifted_parts(low->body), BML_NEVER, most_looked_at};
    for (size_t i = 0; i < low->timeline->running.blocks.count && claims.budget > 0; i++) {
        add_claims(&claims, low->timeline->running.blocks.items[i], dominant);
    }
    for (const Block *block = timeline_upcoming(low->timeline);
         block && block->start < end + time_to_clear && claims.budget > 0;
         block = TAILQ_NEXT(block, link)) {
        add_claims(&claims, block, dominant);
    }
    return claims;
}

/* ---- One behaviour ---- */

static void give_up(LowPriority *low, LowBehaviour *entry, BodyParts parts, BmlTime now) {
    parts &= entry->parts;
    entry->parts &= ~parts;
    if (parts) {
        body_interrupt(low->body, (Interruption){entry->owner, now}, parts);
    }
    if (parts & USES_EMOTION) {
        face_set_interrupt(low->face_set, (Interruption){entry->owner, now});
    }
    if (!entry->parts) {
        entry->due = entry->yields = BML_NEVER;
    }
}

static BodyParts parts_of_whole(const Behaviour *behaviour, Side dominant) {
    if (!kind_is_composite(behaviour->kind)) {
        return parts_used_by(behaviour, dominant);
    }
    BodyParts parts = 0;
    ARRAY_FOREACH(written, behaviour->composite.script->behaviours) {
        BodyParts used = parts_used_by(written, SIDE_RIGHT);
        if (written->kind == KIND_GESTURE && (used & USES_ARMS) != USES_ARMS && used & USES_ARMS) {
            Hand hand = composite_hand(&behaviour->composite, written->gesture.hand);
            used = (used & ~(BodyParts)USES_ARMS) | uses_hand(hand, dominant);
        }
        parts |= used;
    }
    return parts;
}

/* A gesture that gets neither hand is left out whole. */
static void begin(LowPriority *low, LowBehaviour *entry, BmlTime now) {
    const BmlTime *sync = entry->behaviour.sync;
    Sync peak = sync_name(entry->behaviour.kind, SYNC_STROKE) ? SYNC_STROKE : SYNC_READY;
    Claims claims = find_claims(low, now, sync[peak] + shortest_hold, sync[SYNC_END]);
    BodyParts wanted = parts_of_whole(&entry->behaviour, body_status(low->body).dominant);
    entry->owner = ++low->last_owner;
    entry->parts = wanted & ~claims.taken;
    entry->parts = wanted & USES_ARMS && !(entry->parts & USES_ARMS) ? 0 : entry->parts;
    entry->due = entry->parts ? entry->due : BML_NEVER;
    entry->forgotten = entry->parts ? entry->forgotten : now;
    entry->yields =
        entry->parts && claims.first_sign < sync[SYNC_END] ? claims.first_sign : BML_NEVER;
}

/* A gesture for both hands goes on with the one that it has left. */
static void start_part(LowPriority *low, const LowBehaviour *entry, Behaviour *part) {
    BodyParts used = parts_used_by(part, body_status(low->body).dominant);
    if (part->kind == KIND_GESTURE && used == USES_ARMS && (entry->parts & USES_ARMS) &&
        (entry->parts & USES_ARMS) != USES_ARMS && !(part->gesture.parts & GESTURE_CONSTELLATION)) {
        used &= entry->parts;
        part->gesture.hand = used == USES_LEFT_ARM ? HAND_LEFT : HAND_RIGHT;
    }
    if (used && (used & entry->parts) == used) {
        Schedule schedule = {.block = entry->owner};
        memcpy(schedule.sync, part->sync, sizeof schedule.sync);
        body_start(low->body, part, &schedule, NULL, NULL);
        face_set_start(low->face_set, part, &schedule);
    }
}

static void start_due_parts(LowPriority *low, LowBehaviour *entry, BmlTime now) {
    Behaviour *whole = &entry->behaviour;
    entry->due = BML_NEVER;
    if (!kind_is_composite(whole->kind)) {
        start_part(low, entry, whole);
        return;
    }
    const Script *script = whole->composite.script;
    for (; entry->next_cue < script->cues.count; entry->next_cue++) {
        const Cue *cue = &script->cues.items[entry->next_cue];
        if (cue->sync != SYNC_START || cue->mark) {
            continue;
        }
        BmlTime start = composite_time(whole, cue->time, false);
        if (start > now) {
            entry->due = start;
            return;
        }
        Behaviour part = composite_part(whole, cue->behaviour);
        start_part(low, entry, &part);
    }
}

/* ---- The queue ---- */

static Behaviour own_copy(const Behaviour *behaviour) {
    Behaviour copy = *behaviour;
    copy.id = copy.place = NULL;
    copy.is_borrowed = false;
    if (copy.kind == KIND_NAMED_GESTURE) {
        script_retain(copy.composite.script);
    } else if (copy.kind == KIND_FACE) {
        copy.face.lexemes = (__typeof__(copy.face.lexemes)){0};
        ARRAY_FOREACH(use, behaviour->face.lexemes) {
            ARRAY_PUSH(copy.face.lexemes, *use);
        }
    }
    return copy;
}

static bool is_kept(LowBehaviour *entry, BmlTime now) {
    if (entry->forgotten <= now) {
        behaviour_clear(&entry->behaviour);
    }
    return entry->forgotten > now;
}

/* Within an instant, those of older blocks start first, so that the order is the same whether they
 * were planned or sent. */
static bool starts_after(const LowBehaviour *entry, BmlTime start, uint64_t block) {
    BmlTime own = entry->behaviour.sync[SYNC_START];
    return own != start ? own > start : entry->block > block;
}

bool low_priority_add(LowPriority *low, const Behaviour *behaviour, uint64_t block, BmlTime now) {
    BmlTime start = behaviour->sync[SYNC_START];
    assert(behaviour->priority == PRIORITY_LOW && start >= now);
    ARRAY_KEEP(entry, low->behaviours, is_kept(entry, now));
    if (low->behaviours.count == MAX_LOW_BEHAVIOURS) {
        return false;
    }
    ARRAY_MAKE_ROOM(low->behaviours);
    LowBehaviour *place = &low->behaviours.items[low->behaviours.count++];
    for (; place > low->behaviours.items && starts_after(place - 1, start, block); place--) {
        *place = place[-1];
    }
    *place = (LowBehaviour){start, BML_NEVER, behaviour->sync[SYNC_END] + longest_overrun, block,
                            .behaviour = own_copy(behaviour)};
    low->next_event = earlier(low->next_event, start);
    return true;
}

/* Queues the block's behaviours that are due, and returns when the next one is. */
static BmlTime take_from_block(LowPriority *low, LowBlock *source, BmlTime now) {
    const Block *block = source->block;
    for (; source->next < block_source(block)->low_priority.count; source->next++) {
        const Behaviour *written = &block_source(block)->low_priority.items[source->next];
        if (block->start + written->sync[SYNC_START] > now) {
            return block->start + written->sync[SYNC_START];
        }
        Behaviour behaviour = *written;
        for (Sync sync = SYNC_START; sync < SYNC_COUNT; sync++) {
            behaviour.sync[sync] += block->start;
        }
        if (!low_priority_add(low, &behaviour, block->serial, now) && !source->has_warned) {
            Report report = {0};
            report_add(&report, PATH_WHOLE(written->place),
                       "this is past the limit of 64 behaviours of LOW priority that play at once, "
                       "and is ignored (a block gets this warning only once)");
            listener_notify(&low->timeline->listener, block, BML_WARNED, &report);
            source->has_warned = true;
        }
    }
    return BML_NEVER;
}

void low_priority_start_block(LowPriority *low, const Block *block) {
    if (block_source(block)->low_priority.count > 0) {
        ARRAY_PUSH(low->blocks, (LowBlock){.block = block});
        low->next_event = block->start;
    }
}

void low_priority_end_block(LowPriority *low, const Block *block) {
    ARRAY_FOREACH(source, low->blocks) {
        if (source->block == block) {
            take_from_block(low, source, block->end);
            low->next_event = block->end; /* it may have been waiting for this block */
        }
    }
    ARRAY_KEEP(source, low->blocks, source->block != block);
}

void low_priority_give_way(LowPriority *low, const Behaviour *starting, BmlTime now) {
    ARRAY_FOREACH(entry, low->behaviours) {
        if (entry->owner && entry->forgotten > now) {
            give_up(low, entry, parts_claimed_by(starting, body_status(low->body).dominant), now);
        }
    }
}

void low_priority_stop(LowPriority *low, uint64_t block, BmlTime now) {
    ARRAY_KEEP(source, low->blocks, source->block->serial != block);
    low->next_event = low->next_event == BML_NEVER ? BML_NEVER : now;
    ARRAY_FOREACH(entry, low->behaviours) {
        if ((!block || entry->block == block) && entry->forgotten > now) {
            give_up(low, entry, USES_ALL, now);
            entry->forgotten = low->next_event = now;
        }
    }
}

bool low_priority_holds_arm(const LowPriority *low, Side side, BmlTime now) {
    const Ownership *place = &low->body->arms.sides[side_index(side)].owners[GOAL_PLACE].ownership;
    return place->block > first_owner && place->release.start > now &&
           place->release.start != BML_NEVER;
}

void low_priority_update(LowPriority *low, BmlTime now) {
    if (now < earlier(low->next_event, low->all_over)) {
        return;
    }
    BmlTime next = BML_NEVER;
    BmlTime all_over = 0;
    ARRAY_FOREACH(source, low->blocks) {
        next = earlier(next, take_from_block(low, source, now));
    }
    ARRAY_FOREACH(entry, low->behaviours) {
        if (entry->due <= now && !entry->owner) {
            begin(low, entry, now);
        }
        if (entry->yields <= now) {
            give_up(low, entry, USES_ALL, now);
        }
        if (entry->due <= now) {
            start_due_parts(low, entry, now);
        }
        next = earlier(next, earlier(entry->due, entry->yields));
        all_over = later(all_over, entry->forgotten);
    }
    low->next_event = next;
    low->all_over = all_over > now ? all_over : BML_NEVER;
    if (all_over <= now && next == BML_NEVER) {
        low_priority_clear(low);
    }
}
