/* Where the planner has each hand, and what it does with them between strokes. Each gesture is held
 * for longer than it needs, and is always followed by another or by a rest in front of the body. So
 * strokes chain into units, across sentences and blocks, and none has to wait for what will come
 * after it. */
#pragma once

#include "realizer/planner/choice.h"

/* A gesture takes this much longer if its hand hangs, and this long to get back there. */
#define RISE_FROM_HANGING MILLISECONDS(130)
#define FALL_TO_HANGING MILLISECONDS(950)

/* Loops over one side, or over both for SIDE_BOTH. */
#define FOR_EACH_SIDE(side, used)                                                                  \
    for (Side side = (used) == SIDE_RIGHT ? SIDE_RIGHT : SIDE_LEFT;                                \
         (side) <= ((used) == SIDE_LEFT ? SIDE_LEFT : SIDE_RIGHT); (side)++)

static inline Hand hand_on(Side side) {
    return side == SIDE_LEFT ? HAND_LEFT : HAND_RIGHT;
}

typedef struct {
    BmlTime started;    /* its last gesture or rest */
    BmlTime free_from;  /* when that has made its stroke */
    BmlTime held_until; /* when it falls, if nothing follows */
    BmlTime rest_due;   /* when it next goes to rest, or changes its rest */
    BmlTime risen;      /* when a rest has brought it up from hanging */
    bool is_in_unit;    /* it holds a gesture, which a pulse can repeat */
} PlannedHand;

static inline bool hand_is_up(const PlannedHand *hand, BmlTime time) {
    return time < hand->held_until;
}

/* For a few seconds at a time, a speaker works with both hands or with one. */
typedef struct {
    Side side;        /* the one, or SIDE_BOTH */
    Side last_single; /* of the last passage that had one */
    bool other_hangs; /* or else it rests in front */
    BmlTime end;
} Passage;

/* Zeroed, the hands are down. */
typedef struct {
    PlannedHand sides[2];
    Passage passage;
    unsigned rest_turn;  /* picks among the rests */
    BmlTime last_accent; /* its end */
    RecentGestures recent;
} HandPlan;

/* A gesture's `height`, given what it would be for a speaker who stands. */
float hands_height(const Speaker *speaker, float standing);

/* Forgets a hand that a `stop` or another behaviour has taken. Call it before planning anything. */
void hands_notice_losses(HandPlan *plan, const Speaker *speaker);

/* Begins a new passage at the accent, if one is due. Returns whether it did. */
bool hands_begin_passage(HandPlan *plan, Speaker *speaker, const Accent *accent);

/* Brings hands that hang up to rest in front, if the passage has them there. */
void hands_raise(HandPlan *plan, Speaker *speaker, BmlTime start);

/* Plans the rests that are due by `until`. Call it after the accents whose gestures could start by
 * then. */
void hands_plan_rests(HandPlan *plan, Speaker *speaker, BmlTime until);
