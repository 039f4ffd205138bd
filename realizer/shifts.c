#include "realizer/shifts.h"

#include "bml/json/write_behaviour.h"
#include "realizer/face/recipes.h"

/* What a shift can set, as bits. */
enum {
    SETS_EMOTION = 1 << 0,
    SETS_LEXEME = 1 << 1,
    SETS_EYES = 1 << 2,
    SETS_HEAD = 1 << 3,
    SETS_NECK = 1 << 4,
    SETS_TRUNK = 1 << 5,
    SETS_STANCE = 1 << 6,
    SETS_LEAN = 1 << 7,
    SETS_LEG = 1 << 8, /* the left; the next bit is the right */
    STANCE_CHANNEL = SETS_STANCE | SETS_LEAN | SETS_LEG | SETS_LEG << 1,
    FIRST_ARM_BIT = 10,
    BITS_IN_ARM = 7,
    WHOLE_ARM = (1 << BITS_IN_ARM) - 1,
};

typedef struct Shift {
    char *json;
    unsigned sets;
    unsigned remains; /* of those bits: what no later shift has finally replaced */
    LexemeUse lexeme;
    float valence; /* of an emotion, times its amount */
    bool replaces_face, is_neutral;
    uint64_t block;
    BmlTime start;
    BmlTime reached; /* an interruption before then undoes it; 0 once nothing can */
} Shift;

void shifts_clear(Shifts *shifts) {
    ARRAY_FOREACH(shift, *shifts) {
        free(shift->json);
    }
    ARRAY_CLEAR(*shifts);
}

/* The bits of the older shift that the newer one sets too. */
static unsigned overlap(const Shift *newer, const Shift *older) {
    bool is_same_lexeme =
        newer->lexeme.lexeme == older->lexeme.lexeme && newer->lexeme.side == older->lexeme.side;
    unsigned sets = is_same_lexeme ? newer->sets : newer->sets & ~(unsigned)SETS_LEXEME;
    return older->sets & (newer->replaces_face ? SETS_EMOTION | SETS_LEXEME : sets);
}

static void drop_replaced(Shifts *shifts) {
    ARRAY_FOREACH(shift, *shifts) {
        free(shift->remains ? NULL : shift->json);
    }
    ARRAY_KEEP(shift, *shifts, shift->remains != 0);
}

/* As in a Channel, a shift that another takes over from can no longer be undone. A shift is listed
 * whole or not at all, so it counts as taken over if its stance is, or else if all its parts are.
 */
static bool is_final(const Shift *older, const Shift *newer) {
    if (older->reached <= newer->start) {
        return true;
    }
    return older->sets & STANCE_CHANNEL ? (newer->sets & STANCE_CHANNEL) != 0
                                        : overlap(newer, older) == older->sets;
}

static void add(Shifts *shifts, Shift shift, const Behaviour *behaviour) {
    ARRAY_FOREACH(taken, *shifts) {
        if (taken->reached > 0 && is_final(taken, &shift)) {
            taken->reached = 0;
            for (Shift *older = shifts->items; older < taken; older++) {
                older->remains &= ~overlap(taken, older);
            }
        }
    }
    drop_replaced(shifts);
    shift.remains = shift.sets;
    if (shift.sets) {
        shift.json = write_shift(behaviour);
        ARRAY_PUSH(*shifts, shift);
    }
}

/* Each lexeme is a shift of its own. */
static void add_face(Shifts *shifts, Shift shift, const Behaviour *behaviour) {
    const Face *face = &behaviour->face;
    if (face->lexemes.count == 0 || face->replaces_base) {
        Shift emotion = shift;
        emotion.sets = SETS_EMOTION;
        emotion.replaces_face = face->replaces_base;
        emotion.is_neutral =
            face->lexemes.count > 0 || face->emotion == EMOTION_NEUTRAL || face->amount == 0;
        emotion.valence = emotion.is_neutral ? 0 : emotion_valence(face);
        add(shifts, emotion,
            emotion.is_neutral ? &(Behaviour){KIND_FACE, .face = {EMOTION_NEUTRAL, .amount = 1}}
                               : behaviour);
    }
    Behaviour single = *behaviour;
    single.face.lexemes.count = 1;
    ARRAY_FOREACH(use, face->lexemes) {
        single.face.lexemes.items = use;
        shift.sets = SETS_LEXEME;
        shift.lexeme = *use;
        shift.is_neutral = use->amount == 0;
        add(shifts, shift, &single);
    }
}

static void add_gaze(Shifts *shifts, Shift shift, const Behaviour *behaviour) {
    const Gaze *gaze = &behaviour->gaze;
    const AimTarget *target = &gaze->target;
    shift.sets = (gaze->head_only ? 0 : SETS_EYES) |
                 (gaze->influence >= INFLUENCE_HEAD || gaze->head_only ? SETS_HEAD : 0) |
                 (gaze->influence >= INFLUENCE_NECK ? SETS_NECK : 0) |
                 (gaze->influence >= INFLUENCE_SHOULDER ? SETS_TRUNK : 0);
    shift.is_neutral = gaze->offset_degrees == 0 && !target->position.given &&
                       (!*target->name || token_is(token_of(target->name), "FRONT"));
    add(shifts, shift, behaviour);
}

static unsigned arm_bits(unsigned bits, int side) {
    return bits << (FIRST_ARM_BIT + BITS_IN_ARM * side);
}

static void add_posture(Shifts *shifts, Shift shift, const Behaviour *behaviour) {
    const BodyPosture *posture = &behaviour->posture;
    shift.sets = (posture->stance ? SETS_STANCE : 0) | (posture->lean ? SETS_LEAN : 0);
    shift.is_neutral = posture->stance <= STANCE_STANDING && posture->lean <= LEAN_NEUTRAL;
    for (int side = 0; side < 2; side++) {
        shift.sets |= (posture->legs[side] ? (unsigned)SETS_LEG << side : 0) |
                      (posture->arms[side] ? arm_bits(WHOLE_ARM, side) : 0);
        shift.is_neutral &=
            posture->legs[side] <= LIMB_NEUTRAL && posture->arms[side] <= LIMB_NEUTRAL;
    }
    add(shifts, shift, behaviour);
}

static void add_gesture(Shifts *shifts, Shift shift, const Behaviour *behaviour, Side dominant) {
    Behaviour resolved = *behaviour;
    Gesture *gesture = &resolved.gesture;
    const bool parts[BITS_IN_ARM] = {
        gesture->parts & GESTURE_LOCATION, gesture->parts & GESTURE_EXTFIDIR,
        gesture->parts & GESTURE_PALMOR,   gesture->parts & GESTURE_HANDSHAPE,
        gesture->elbow_raise.given,        gesture->shoulder_raise.given,
        gesture->shoulder_hunch.given};
    unsigned bits = 0;
    for (int i = 0; i < BITS_IN_ARM; i++) {
        bits |= (unsigned)parts[i] << i;
    }
    bool has_left = hand_includes(gesture->hand, dominant, SIDE_LEFT);
    bool has_right = hand_includes(gesture->hand, dominant, SIDE_RIGHT);
    shift.sets = (has_left ? arm_bits(bits, 0) : 0) | (has_right ? arm_bits(bits, 1) : 0);
    if (has_left != has_right) {
        gesture->hand = has_left ? HAND_LEFT : HAND_RIGHT;
    }
    add(shifts, shift, &resolved);
}

void shifts_add(Shifts *shifts, const Behaviour *behaviour, const Schedule *schedule,
                Side dominant) {
    Shift shift = {.block = schedule->block,
                   .start = schedule->sync[SYNC_START],
                   .reached = later(schedule->sync[SYNC_READY], 1)};
    if (behaviour->kind == KIND_FACE) {
        add_face(shifts, shift, behaviour);
    } else if (behaviour->kind == KIND_GAZE) {
        add_gaze(shifts, shift, behaviour);
    } else if (behaviour->kind == KIND_POSTURE) {
        add_posture(shifts, shift, behaviour);
    } else if (behaviour->kind == KIND_GESTURE) {
        add_gesture(shifts, shift, behaviour, dominant);
    }
}

void shifts_interrupt(Shifts *shifts, Interruption interruption) {
    ARRAY_FOREACH(shift, *shifts) {
        if (shift->block == interruption.block && interruption.time < shift->reached) {
            shift->remains = 0;
        }
    }
    drop_replaced(shifts);
}

static bool is_in_force(const Shifts *shifts, const Shift *shift) {
    unsigned remains = shift->remains;
    for (const Shift *newer = shift + 1; newer < shifts->items + shifts->count; newer++) {
        remains &= ~overlap(newer, shift);
    }
    return remains != 0;
}

/* A shift back to neutral is listed only if it undoes part of a listed one. */
cJSON *shifts_to_json(const Shifts *shifts) {
    cJSON *list = memory_checked(cJSON_CreateArray());
    unsigned listed = 0;
    ARRAY_FOREACH(shift, *shifts) {
        if (is_in_force(shifts, shift) && (!shift->is_neutral || (shift->sets & listed))) {
            cJSON_AddItemToArray(list, cJSON_CreateRaw(shift->json));
            listed |= shift->sets & ~(unsigned)SETS_LEXEME;
        }
    }
    return list;
}

float shifts_valence(const Shifts *shifts) {
    float valence = 0;
    ARRAY_FOREACH(shift, *shifts) {
        valence = shift->sets & SETS_EMOTION ? shift->valence : valence;
    }
    return valence;
}
