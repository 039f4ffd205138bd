#include "realizer/arm/plan/budget.h"

/* A unit of work is one call of the solver for an unconstrained arm, which takes about a
 * microsecond. A plan for a real sign uses some tens, and the hardest of the random shows some
 * thousands. */
enum { MAX_SCAN_WORK = 1000, MAX_LATE_SCAN_WORK = 250, MAX_WORK_BEFORE_RETRY = 2000 };

/* Many strokes, nods and sways at once are slow to solve, and no real performance has them. So a
 * call is charged by the square of their number, which makes the plan rougher. */
enum { SQUARED_CURVES_A_UNIT = 48, MAX_WORK_A_CALL = 96 };

/* What a plan and a unit of work add to their buckets, and the buckets' sizes. While one is full,
 * changes wait for a later plan. */
static const BmlTime plan_charge = MILLISECONDS(20), plan_credit = MILLISECONDS(500);
static const BmlTime work_charge = BML_MILLISECOND / 50, work_credit = MILLISECONDS(30);

BmlTime budget_next_plan(const PlanBudget *budget) {
    return later(budget->for_number - plan_credit, budget->for_work - work_credit);
}

void budget_charge_plan(PlanBudget *budget, const WorkCounter *counter, BmlTime now) {
    budget->for_number = later(budget->for_number, now) + plan_charge;
    budget_charge_work(budget, counter, now);
}

void budget_charge_work(PlanBudget *budget, const WorkCounter *counter, BmlTime now) {
    budget->for_work = later(budget->for_work, now) + counter->work * work_charge;
}

WorkCounter budget_counter(const Trajectories *trajectories, BmlTime now) {
    int left = trajectory_curve_count(trajectories->trajectories[0], now);
    int right = trajectory_curve_count(trajectories->trajectories[1], now);
    int curves = spine_curve_count(trajectories->spine, now) + (left > right ? left : right);
    int per_call = 1 + curves * curves / SQUARED_CURVES_A_UNIT;
    return (WorkCounter){0, per_call < MAX_WORK_A_CALL ? per_call : MAX_WORK_A_CALL};
}

int budget_scan_limit(const WorkCounter *counter) {
    return counter->work + (budget_allows_retry(counter) ? MAX_SCAN_WORK : MAX_LATE_SCAN_WORK);
}

bool budget_allows_retry(const WorkCounter *counter) {
    return counter->work < MAX_WORK_BEFORE_RETRY;
}
