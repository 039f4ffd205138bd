/* What a way of holding an arm costs: in discomfort, and in departures from what was asked. */
#pragma once

#include "realizer/arm/ik/reach.h"
#include "realizer/arm/plan/posture.h"

#define RELAXED_SWIVEL DEGREES(16)
#define RELAXED_WRIST                                                                              \
    { DEGREES(14), DEGREES(6), DEGREES(-6) }

typedef struct {
    const Collider *collider;
    const ArmGoal *goal;
    Reachers arms; /* without the elbow's lift, to begin with */

    Vector point;     /* where `touch` goes */
    Skin touch;       /* in the hand's frame; its point is zero for the wrist */
    float gap_weight; /* 0 if the wrist is where it is, and nothing can be done about that */
    Hull hull;

    Rotation wanted;
    float pointing_weight, roll_weight; /* 0 for what is left open */
} Task;

void task_to_place(Task *task, const Collider *collider, const ArmGoal *goal);

/* See posture_at. */
void task_at(Task *task, const Collider *collider, const ArmGoal *goal, Vector wrist,
             const Rotation *hand);

/* Four ways of doing a task. The contact is exact by construction, so a search cannot lose it. */
typedef struct {
    SimdRotation hand;
    SimdVector shift; /* of the contact from the task's point */
    SimdFloat swivel;
} Attempts;

SimdVector task_wrists(const Task *task, const Attempts *attempts);
void task_reach(const Task *task, const Attempts *attempts, Reaches *reaches);

/* A cost has a part that is found for four attempts at once, and a dearer one that is not. */
typedef struct {
    SimdFloat costs;
    SimdTransform hands;
} Efforts;

/* It may stop counting once all the costs are past `enough`, and then leaves out the hands. */
void efforts_begin(Efforts *efforts, const Task *task, const Attempts *attempts, float enough);

/* The whole cost of an attempt whose first part was not past `enough`. */
float efforts_finish(const Efforts *efforts, const Task *task, int lane);
