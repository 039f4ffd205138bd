/* Keeping one character's planning from stalling the others.
 *
 * Work is counted in calls of the solver and never by a clock, so that the motion stays the same on
 * any machine. A plan that has used much is finished roughly, and the next one has to wait.
 */
#pragma once

#include "realizer/arm/ik/pose.h"

/* A zeroed ration has all its credit. Both are times up to which plans have been charged. */
typedef struct {
    BmlTime for_number, for_work;
} PlanBudget;

/* When a plan may next be made. */
BmlTime budget_next_plan(const PlanBudget *budget);
void budget_charge(PlanBudget *budget, const Meter *meter, BmlTime now);

/* For a plan that begins `now`. */
Meter meter_for(const Trajectories *trajectories, BmlTime now);

/* How far the meter may run in one look along an arm's motion that begins now. */
int meter_limit_of_look(const Meter *meter);

/* Whether the plan may still try another way. */
bool meter_allows_retry(const Meter *meter);
