/* Chooses among a rule's named gestures. */
#pragma once

#include "realizer/planner/speaker.h"

/* What the planner needs to know of a named gesture. */
typedef struct {
    const LexiconEntry *entry; /* NULL if there is none */
    BmlTime stroke;            /* from its start */
    BmlTime follow_through;    /* from the stroke to the arrival of its last move */
    bool is_two_handed;
} Choice;

enum { REMEMBERED_GESTURES = 5 };

/* The last gestures that were made, the latest first. Zeroed, there are none. */
typedef struct {
    struct {
        const Script *script; /* only compared */
        BmlTime time;
    } made[REMEMBERED_GESTURES];
} RecentGestures;

void recent_add(RecentGestures *recent, Choice choice, BmlTime time);

/* When the gesture was last made, if it is among them; otherwise -FOREVER. */
BmlTime recent_time(const RecentGestures *recent, const LexiconEntry *gesture);

/* At random: each speaker has favourites, and avoids what it has just done. */
Choice choice_draw(Speaker *speaker, const GestureChoices *choices, const RecentGestures *recent);

/* The gestures in turn. */
Choice choice_in_turn(const Speaker *speaker, const GestureChoices *choices, unsigned turn);
