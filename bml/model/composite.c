#include "bml/model/composite.h"

#include <assert.h>
#include <string.h>

static int stroke_priority(const Behaviour *behaviour) {
    if (behaviour->id && strcmp(behaviour->id, "stroke") == 0) {
        return 3;
    }
    return behaviour->kind == KIND_GESTURE ? 1 + (behaviour->gesture.movement.kind != MOTION_NONE)
                                           : 0;
}

void composite_find_phases(const Script *script, BmlTime phases[SYNC_COUNT]) {
    assert(script->behaviours.count > 0);
    const Behaviour *stroke = script->behaviours.items;
    BmlTime relax = 0;
    for (size_t i = 0; i < script->behaviours.count; i++) {
        const Behaviour *behaviour = &script->behaviours.items[i];
        stroke = stroke_priority(behaviour) > stroke_priority(stroke) ? behaviour : stroke;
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

Hand composite_hand(const Composite *composite, Hand written) {
    static const Hand other[HAND_COUNT] = {
        [HAND_RIGHT] = HAND_LEFT,
        [HAND_LEFT] = HAND_RIGHT,
        [HAND_BOTH] = HAND_LEFT,
        [HAND_DOMINANT] = HAND_NON_DOMINANT,
        [HAND_NON_DOMINANT] = HAND_DOMINANT,
    };
    Hand asked = composite->hand ? composite->hand : HAND_DOMINANT;
    Hand single = hand_includes(written, SIDE_RIGHT, SIDE_RIGHT) ? asked : other[asked];
    return written == HAND_BOTH ? HAND_BOTH : single;
}

static void give_to_hand(Gesture *gesture, const Composite *composite) {
    Hand written = gesture->hand;
    gesture->is_reversed = gesture_is_mirrored(gesture, SIDE_RIGHT);
    gesture->main_hand = composite_hand(composite, HAND_RIGHT);
    gesture->hand = composite_hand(composite, written);
    if (gesture->hand == HAND_BOTH && written != HAND_BOTH) {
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

/* Mirrors what accompanies the hands: the head, the gaze, a pointing and the trunk. */
static void mirror_accompaniment(Behaviour *part) {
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

void composite_expand(const Behaviour *composite, Script *script) {
    assert(kind_is_composite(composite->kind));
    ARRAY_FOREACH(written, composite->composite.script->behaviours) {
        Behaviour part = *written;
        part.id = part.place = NULL;
        part.is_borrowed = true;
        part.hold_id = composite->hold_id;
        for (Sync sync = SYNC_START; sync < SYNC_COUNT; sync++) {
            bool is_arrival = sync == SYNC_READY || sync == SYNC_STROKE;
            part.sync[sync] = later(composite_time(composite, written->sync[sync], is_arrival),
                                    sync > SYNC_START ? part.sync[sync - 1] : 0);
        }
        if (part.kind == KIND_GESTURE) {
            give_to_hand(&part.gesture, &composite->composite);
        }
        if (composite->composite.hand == HAND_LEFT) {
            mirror_accompaniment(&part);
        }
        if (!kind_is_composite(part.kind)) { /* a nested one has been expanded already */
            ARRAY_PUSH(script->behaviours, part);
        }
    }
}
