/* What a way of holding an arm costs: in discomfort, and in departures from what was asked. */
#pragma once

#include "realizer/arm/plan/posture.h"

#define RELAXED_SWIVEL DEGREES(16)
#define RELAXED_WRIST                                                                              \
    { DEGREES(14), DEGREES(6), DEGREES(-6) }

typedef struct {
    const Mount *mount;
    const Wish *wish;
    Lifts lifts; /* without the elbow's, to begin with */

    Vector point;     /* where `touch` goes */
    Skin touch;       /* in the hand's frame; its point is zero for the wrist */
    float gap_weight; /* 0 if the wrist is where it is, and nothing can be done about that */
    Hull hull;

    Rotation wanted;
    float pointing_weight, roll_weight; /* 0 for what is left open */
} Task;

Task task_to_place(const Mount *mount, const Wish *wish);

/* See posture_at. */
Task task_at(const Mount *mount, const Wish *wish, Vector wrist, const Rotation *hand);

/* The contact is exact by construction, so the search cannot lose it. */
typedef struct {
    Rotation hand;
    Vector shift; /* of the contact from the task's point */
    float swivel;
    float cost;
} Attempt;

Vector task_wrist(const Task *task, const Attempt *attempt);
Reach task_reach(const Task *task, const Attempt *attempt);

/* It may stop counting once the cost is past `enough`. */
float effort_of(const Task *task, const Attempt *attempt, float enough);
