#include "bml/lexicon/routine.h"

#include <string.h>

static int claim_to_stroke(const Behaviour *behaviour) {
    if (behaviour->id && strcmp(behaviour->id, "stroke") == 0) {
        return 3;
    }
    return behaviour->kind == KIND_GESTURE ? 1 + (behaviour->gesture.movement.kind != MOTION_NONE)
                                           : 0;
}

void routine_find_phases(const Script *script, BmlTime phases[SYNC_COUNT]) {
    const Behaviour *stroke = script->behaviours.items;
    BmlTime relax = 0;
    ARRAY_FOREACH(behaviour, script->behaviours) {
        stroke = claim_to_stroke(behaviour) > claim_to_stroke(stroke) ? behaviour : stroke;
        relax = later(relax, behaviour->sync[SYNC_RELAX]);
    }
    const BmlTime *own = stroke->sync;
    phases[SYNC_START] = 0;
    phases[SYNC_READY] = phases[SYNC_STROKE_START] =
        own[SYNC_START] ? own[SYNC_START] : own[SYNC_READY];
    phases[SYNC_STROKE] = sync_name(stroke->kind, SYNC_STROKE) ? own[SYNC_STROKE] : own[SYNC_READY];
    phases[SYNC_STROKE_END] = own[SYNC_RELAX];
    phases[SYNC_RELAX] = relax;
    phases[SYNC_END] = script->length;
}

/* Phases that coincide may have been drawn apart. An arrival then keeps to the first of them, and a
 * departure to the last. */
static BmlTime warp(const BmlTime *from, const BmlTime *to, BmlTime time, bool is_arrival) {
    Sync next = SYNC_START;
    while (next < SYNC_COUNT && (is_arrival ? from[next] < time : from[next] <= time)) {
        next++;
    }
    if (next == SYNC_START || next == SYNC_COUNT) {
        return to[next == SYNC_START ? SYNC_START : SYNC_END];
    }
    double share = (double)(time - from[next - 1]) / (double)(from[next] - from[next - 1]);
    return to[next - 1] + time_scaled(to[next] - to[next - 1], share);
}

/* A routine is written for the right hand, and mirrored for the left. */
static void give_to_hand(Gesture *gesture, Hand asked) {
    static const Hand other[HAND_COUNT] = {
        [HAND_RIGHT] = HAND_LEFT,
        [HAND_LEFT] = HAND_RIGHT,
        [HAND_BOTH] = HAND_NON_DOMINANT,
        [HAND_DOMINANT] = HAND_NON_DOMINANT,
        [HAND_NON_DOMINANT] = HAND_DOMINANT,
    };
    bool is_other = gesture->hand == HAND_NON_DOMINANT;
    if (!gesture->written_for) {
        gesture->written_for = is_other ? SIDE_LEFT : SIDE_RIGHT;
    }
    if (is_other || gesture->hand == HAND_DOMINANT) {
        gesture->hand = is_other ? other[asked] : asked;
        gesture->symmetry = (Symmetry){.left_right = true};
    }
}

void routine_expand(const Behaviour *routine, Script *script) {
    BmlTime phases[SYNC_COUNT];
    routine_find_phases(routine->routine.script, phases);
    ARRAY_FOREACH(written, routine->routine.script->behaviours) {
        Behaviour part = *written;
        part.id = NULL;
        part.is_borrowed = true;
        part.holder = routine->holder;
        for (Sync sync = SYNC_START; sync < SYNC_COUNT; sync++) {
            bool is_arrival = sync == SYNC_READY || sync == SYNC_STROKE;
            part.sync[sync] = later(warp(phases, routine->sync, written->sync[sync], is_arrival),
                                    sync > SYNC_START ? part.sync[sync - 1] : 0);
        }
        if (part.kind == KIND_GESTURE) {
            give_to_hand(&part.gesture, routine->routine.hand);
        }
        if (part.kind != KIND_ROUTINE) { /* its own parts are beside it already */
            ARRAY_PUSH(script->behaviours, part);
        }
    }
}
