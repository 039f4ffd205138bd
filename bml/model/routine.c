#include "bml/model/routine.h"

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
    for (size_t i = 0; i < script->behaviours.count; i++) {
        const Behaviour *behaviour = &script->behaviours.items[i];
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
        [HAND_BOTH] = HAND_LEFT,
        [HAND_DOMINANT] = HAND_NON_DOMINANT,
        [HAND_NON_DOMINANT] = HAND_DOMINANT,
    };
    gesture->is_reversed = gesture_is_mirrored(gesture, SIDE_RIGHT);
    gesture->main_hand = asked;
    if (gesture->hand == HAND_BOTH) {
        return;
    }
    bool leads = hand_includes(gesture->hand, SIDE_RIGHT, SIDE_RIGHT);
    gesture->hand = leads ? asked : other[asked];
    if (gesture->hand == HAND_BOTH) {
        gesture->symmetry = (Symmetry){.left_right = true};
    }
}

static int opposite_in(const int pairs[][2], size_t count, int value) {
    for (size_t i = 0; i < count; i++) {
        if (value == pairs[i][0] || value == pairs[i][1]) {
            return pairs[i][0] + pairs[i][1] - value;
        }
    }
    return value;
}

#define MIRROR(value, pairs)                                                                       \
    ((value) = (__typeof__(value))opposite_in(pairs, COUNT_OF(pairs), (int)(value)))

/* What goes with the hands: the head, the gaze and the trunk. */
static void mirror_the_rest(Behaviour *part) {
    static const int heads[][2] = {{HEAD_TILT_LEFT, HEAD_TILT_RIGHT},
                                   {HEAD_ROTATE_LEFT, HEAD_ROTATE_RIGHT}};
    static const int bodies[][2] = {{BODY_TILT_LEFT, BODY_TILT_RIGHT},
                                    {BODY_ROTATE_LEFT, BODY_ROTATE_RIGHT}};
    static const int directions[][2] = {{DIRECTION_WORD_LEFT, DIRECTION_WORD_RIGHT},
                                        {DIRECTION_WORD_UP_LEFT, DIRECTION_WORD_UP_RIGHT},
                                        {DIRECTION_WORD_DOWN_LEFT, DIRECTION_WORD_DOWN_RIGHT}};
    static const int sides_of_hands[][2] = {{HAND_LEFT, HAND_RIGHT}};
    if (part->kind == KIND_HEAD) {
        MIRROR(part->head.lexeme, heads);
        part->head.amount *=
            part->head.lexeme == HEAD_SHAKE || part->head.lexeme == HEAD_TILT ? -1.0F : 1.0F;
    } else if (part->kind == KIND_GAZE) {
        MIRROR(part->gaze.target.direction, directions);
        MIRROR(part->gaze.offset_direction, directions);
        part->gaze.target.position.metres[0] *= -1;
    } else if (part->kind == KIND_POINTING) {
        MIRROR(part->pointing.target.direction, directions);
        MIRROR(part->pointing.hand, sides_of_hands);
        part->pointing.target.position.metres[0] *= -1;
    } else if (part->kind == KIND_GESTURE) {
        MIRROR(part->gesture.body_movement, bodies);
    }
}

BmlTime routine_time(const Behaviour *routine, BmlTime written) {
    return warp(routine->routine.phases, routine->sync, written, false);
}

void routine_expand(const Behaviour *routine, Script *script) {
    const BmlTime *phases = routine->routine.phases;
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
            give_to_hand(&part.gesture,
                         routine->routine.hand ? routine->routine.hand : HAND_DOMINANT);
        }
        if (routine->routine.hand == HAND_LEFT) {
            mirror_the_rest(&part);
        }
        if (!kind_is_routine(part.kind)) { /* its own parts are beside it already */
            ARRAY_PUSH(script->behaviours, part);
        }
    }
}
