/* Plans the hands. Each gesture is held for longer than it needs, and is always followed by another
 * or by a rest in front of the body. So strokes chain into units, across sentences and blocks, and
 * no stroke has to wait for what will come after it. */
#pragma once

#include "realizer/planner/speaker.h"

typedef struct {
    BmlTime started;    /* its last gesture or rest */
    BmlTime free_from;  /* when that has made its stroke */
    BmlTime held_until; /* when it falls, if nothing follows */
    BmlTime rest_due;   /* when it next goes to rest, or changes its rest */
    bool is_in_unit;    /* it holds a gesture, which a pulse can repeat */
} PlannedHand;

enum { REMEMBERED_GESTURES = 5 };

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
    unsigned rest_turn; /* picks among the rests */
    BmlTime last_stroke, last_accent;
    Side last_side; /* SIDE_BOTH after a gesture with both hands */
    int pulses;     /* since that gesture */
    struct {
        const Script *script; /* only compared */
        BmlTime time;
    } recent[REMEMBERED_GESTURES]; /* the latest first */
} HandPlan;

/* An accent that waits to be planned. */
typedef struct {
    Accent accent;
    float luck; /* 0 to 1; its rule's gesture is made if this is below the rule's chance */
} QueuedAccent;

/* Decides whether the first of `count` accents gets a stroke, and plans it. The others are those
 * that follow. Returns whether it did. */
bool hands_plan_accent(HandPlan *plan, Speaker *speaker, const QueuedAccent *accents, size_t count);

/* Plans the rests that are due by `until`. Call it after the accents whose gestures could start by
 * then. */
void hands_plan_rests(HandPlan *plan, Speaker *speaker, BmlTime until);

/* A stroke is prepared for at most this long. */
#define LONGEST_PREPARATION MILLISECONDS(800)
