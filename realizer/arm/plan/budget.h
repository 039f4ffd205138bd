/* Keeps one character's planning from stalling the others.
 *
 * Work is counted in calls of the solver and never by a clock, so that the motion is the same on
 * any machine. A plan that has done much work is finished roughly, and the next one has to wait. */
#pragma once

#include "realizer/arm/ik/solver.h"

/* The work of a plan's searches for key poses, which do not call the solver. */
enum { SEARCH_WORK = 20 };

/* Two leaky buckets, for the number of plans and for their work. Each is the time, on the
 * character's clock, at which it will be empty. A zeroed budget is unused. */
typedef struct {
    BmlTime for_number, for_work;
} PlanBudget;

/* The earliest time of the next plan. */
BmlTime budget_next_plan(const PlanBudget *budget);

/* A plan is charged for itself and for its work; a call of speed_guard only for its work. */
void budget_charge_plan(PlanBudget *budget, const WorkCounter *counter, BmlTime now);
void budget_charge_work(PlanBudget *budget, const WorkCounter *counter, BmlTime now);

/* A work counter for a plan, or a call of speed_guard, that begins `now`. */
WorkCounter budget_counter(const Trajectories *trajectories, BmlTime now);

/* The count of work at which a scan of an arm's future motion, begun now, must stop. */
int budget_scan_limit(const WorkCounter *counter);

/* Whether the plan has enough work left to try another timing. */
bool budget_allows_retry(const WorkCounter *counter);
