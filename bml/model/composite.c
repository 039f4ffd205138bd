#include "bml/model/composite.h"
#include "base/math/curves.h"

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

void composite_mirror_part(Behaviour *part) {
    static const int heads[][2] = {{HEAD_TILT_LEFT, HEAD_TILT_RIGHT},
                                   {HEAD_ROTATE_LEFT, HEAD_ROTATE_RIGHT}};
    static const int bodies[][2] = {{BODY_TILT_LEFT, BODY_TILT_RIGHT},
                                    {BODY_ROTATE_LEFT, BODY_ROTATE_RIGHT},
                                    {BODY_SHIFT_LEFT, BODY_SHIFT_RIGHT}};
    static const int directions[][2] = {{DIRECTION_WORD_LEFT, DIRECTION_WORD_RIGHT},
                                        {DIRECTION_WORD_UP_LEFT, DIRECTION_WORD_UP_RIGHT},
                                        {DIRECTION_WORD_DOWN_LEFT, DIRECTION_WORD_DOWN_RIGHT}};
    static const int sides_of_hands[][2] = {{HAND_LEFT, HAND_RIGHT}};
    if (part->kind == KIND_FACE) {
        part->face.is_mirrored = !part->face.is_mirrored;
    } else if (part->kind == KIND_HEAD) {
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

static void vary_gesture(Gesture *gesture, Variation variation) {
    float size = 1 + variation.size_change;
    gesture->manner = MANNER_LOOSE;
    gesture->variation = (Variation){(1 + gesture->variation.size_change) * size - 1,
                                     gesture->variation.height + variation.height,
                                     gesture->variation.width + variation.width};
    gesture->body_amount *= size;
    gesture->movement.intensity = minimum(gesture->movement.intensity * size, 1);
    gesture->shoulder_raise.value = clamp(gesture->shoulder_raise.value * size, -1, 1);
    gesture->shoulder_hunch.value = clamp(gesture->shoulder_hunch.value * size, -1, 1);
}

static void vary(Behaviour *part, Variation variation) {
    float size = 1 + variation.size_change;
    if (part->kind == KIND_GESTURE && part->gesture.manner != MANNER_SIGNED) {
        vary_gesture(&part->gesture, variation);
    } else if (part->kind == KIND_HEAD) {
        part->head.amount *= size;
    } else if (part->kind == KIND_FACE) {
        part->face.amount *= size;
        part->face.size_change = (1 + part->face.size_change) * size - 1;
    }
}

Behaviour composite_part(const Behaviour *composite, const Behaviour *written) {
    assert(kind_is_composite(composite->kind));
    Behaviour part = *written;
    part.id = part.place = NULL;
    part.is_borrowed = true;
    part.hold_id = composite->hold_id;
    part.priority = composite->priority;
    for (Sync sync = SYNC_START; sync < SYNC_COUNT; sync++) {
        bool is_arrival = sync == SYNC_READY || sync == SYNC_STROKE;
        part.sync[sync] = later(composite_time(composite, written->sync[sync], is_arrival),
                                sync > SYNC_START ? part.sync[sync - 1] : 0);
    }
    Hand hand = composite->composite.hand;
    if (part.kind == KIND_GESTURE) {
        give_to_hand(&part.gesture, &composite->composite);
        part.gesture.manner = composite->kind == KIND_SIGN ? MANNER_SIGNED : part.gesture.manner;
    }
    if (composite->kind == KIND_NAMED_GESTURE) {
        const Composite *named = &composite->composite;
        vary(&part, (Variation){named->amount - 1, named->height, named->width});
        part.follows_dominant = hand != HAND_LEFT && hand != HAND_RIGHT;
    }
    if (hand == HAND_LEFT || hand == HAND_NON_DOMINANT) {
        composite_mirror_part(&part);
    }
    return part;
}

void composite_expand(const Behaviour *composite, Script *script) {
    ARRAY_FOREACH(written, composite->composite.script->behaviours) {
        if (!kind_is_composite(written->kind)) { /* a nested one has been expanded already */
            ARRAY_PUSH(script->behaviours, composite_part(composite, written));
        }
    }
}

/* ---- Repetition ---- */

/* A copy of a part, `delay` later, that holds for `longer`. */
static Behaviour moved_part(const Behaviour *written, BmlTime delay, BmlTime longer) {
    Behaviour part = *written;
    part.is_borrowed = true;
    for (Sync sync = SYNC_START; sync < SYNC_COUNT; sync++) {
        part.sync[sync] += delay + (sync >= SYNC_RELAX ? longer : 0);
    }
    return part;
}

/* The hands go back to where they were prepared, and make the stroke again. What accompanies them
 * is held throughout. Returns the time from one stroke to the next. */
static BmlTime repeat_stroke(const Composite *composite, int count, Script *script) {
    const BmlTime *phases = composite->phases;
    BmlTime back = phases[SYNC_STROKE] - phases[SYNC_STROKE_START];
    BmlTime last_arrival = phases[SYNC_STROKE];
    ARRAY_FOREACH(written, composite->script->behaviours) {
        if (behaviour_has_part(written, GESTURE_PLAYED_BY_ARM)) {
            last_arrival = later(last_arrival, written->sync[SYNC_READY]);
        }
    }
    BmlTime period = last_arrival - phases[SYNC_STROKE_START] + back;
    for (int turn = 0; turn <= count; turn++) {
        ARRAY_FOREACH(written, composite->script->behaviours) {
            Behaviour part = moved_part(written, turn * period, (count - turn) * period);
            if (turn > 0 && written->sync[SYNC_START] < phases[SYNC_STROKE_START]) {
                part.sync[SYNC_START] = last_arrival + (turn - 1) * period;
                part.sync[SYNC_START] = earlier(part.sync[SYNC_START], part.sync[SYNC_READY]);
            }
            if (turn == 0 || behaviour_has_part(written, GESTURE_PLAYED_BY_ARM)) {
                ARRAY_PUSH(script->behaviours, part);
            }
        }
    }
    return period;
}

/* A gesture with no preparation begins again when it is halfway back to rest. */
static BmlTime repeat_whole(const Composite *composite, int count, Script *script) {
    BmlTime period = (composite->phases[SYNC_RELAX] + composite->phases[SYNC_END]) / 2;
    for (int turn = 0; turn <= count; turn++) {
        ARRAY_FOREACH(written, composite->script->behaviours) {
            ARRAY_PUSH(script->behaviours, moved_part(written, turn * period, 0));
        }
    }
    return period;
}

void composite_repeat(Composite *composite, int count) {
    Script *script = script_create();
    bool has_preparation = composite->phases[SYNC_STROKE_START] < composite->phases[SYNC_STROKE];
    BmlTime period = (has_preparation ? repeat_stroke : repeat_whole)(composite, count, script);
    script->source = composite->script;
    script_seal(script, 0);
    composite->script = script;
    for (Sync sync = SYNC_STROKE_END; sync < SYNC_COUNT; sync++) {
        composite->phases[sync] += count * period;
    }
}

/* ---- Timing by numbers alone ---- */

/* The point from which spare time between `from` and `to` is added, or SYNC_COUNT to spread it. */
static Sync stretched_point(Sync from, Sync to) {
    static const Sync preferred[] = {SYNC_RELAX, SYNC_READY, SYNC_END};
    for (size_t i = 0; i < COUNT_OF(preferred); i++) {
        if (from < preferred[i] && preferred[i] <= to) {
            return preferred[i];
        }
    }
    return SYNC_COUNT;
}

/* Sets the points between `from` and `to`, which are set already. */
static void fit_between(const BmlTime *pace, Sync from, Sync to, BmlTime *sync) {
    BmlTime natural = pace[to] - pace[from];
    BmlTime spare = sync[to] - sync[from] - natural;
    Sync stretched = spare > 0 ? stretched_point(from, to) : SYNC_COUNT;
    double factor =
        stretched == SYNC_COUNT && natural > 0 ? (double)(natural + spare) / (double)natural : 1;
    for (Sync point = from + 1; point < to; point++) {
        sync[point] = sync[from] + time_scaled(pace[point] - pace[from], factor) +
                      (point >= stretched ? spare : 0);
    }
}

void composite_fit(const TimeValue points[SYNC_COUNT], BmlTime sync[SYNC_COUNT]) {
    BmlTime pace[SYNC_COUNT];
    memcpy(pace, sync, sizeof pace);
    Sync first = SYNC_START;
    while (first < SYNC_COUNT && !points[first].key) {
        first++;
    }
    sync[SYNC_START] = first < SYNC_COUNT ? later(points[first].time - pace[first], 0) : 0;
    Sync last = SYNC_START;
    for (Sync point = SYNC_READY; point < SYNC_COUNT; point++) {
        sync[point] = sync[last] + pace[point] - pace[last];
        if (points[point].key) {
            sync[point] = later(points[point].time, sync[last]);
            fit_between(pace, last, point, sync);
            last = point;
        }
    }
}
