#include "realizer/arm/plan/budget.h"

/* A unit of work is one call of the solver for a free arm, which takes about a microsecond. A plan
 * for a real sign uses some tens, and the hardest of the random shows some thousands. */
enum {
    SEARCH_WORK = 20,
    MOST_WORK_IN_LOOK = 1000,
    MOST_WORK_IN_LATE_LOOK = 250,
    MOST_WORK_BEFORE_RETRY = 2000
};

/* A heap of strokes, nods and sways is slow to pose, and no real performance. So a call is charged
 * by the square of their number, and the plan is rougher. */
enum { SQUARED_LAYERS_A_UNIT = 48, MOST_WORK_A_CALL = 96 };

/* Of the character's time. Past a credit, changes are gathered until a plan can be afforded. */
static const BmlTime plan_charge = MILLISECONDS(20), plan_credit = MILLISECONDS(500);
static const BmlTime work_charge = BML_MILLISECOND / 50, work_credit = MILLISECONDS(30);

BmlTime budget_next_plan(const PlanBudget *budget) {
    return later(budget->for_number - plan_credit, budget->for_work - work_credit);
}

void budget_charge(PlanBudget *budget, const Meter *meter, BmlTime now) {
    budget->for_number = later(budget->for_number, now) + plan_charge;
    budget->for_work = later(budget->for_work, now) + meter->work * work_charge;
}

Meter meter_for(const Trajectories *trajectories, BmlTime now) {
    int left = trajectory_layers(trajectories->trajectories[0], now);
    int right = trajectory_layers(trajectories->trajectories[1], now);
    int layers = spine_layers(trajectories->spine, now) + (left > right ? left : right);
    int per_call = 1 + layers * layers / SQUARED_LAYERS_A_UNIT;
    return (Meter){SEARCH_WORK, per_call < MOST_WORK_A_CALL ? per_call : MOST_WORK_A_CALL};
}

int meter_limit_of_look(const Meter *meter) {
    return meter->work + (meter_allows_retry(meter) ? MOST_WORK_IN_LOOK : MOST_WORK_IN_LATE_LOOK);
}

bool meter_allows_retry(const Meter *meter) {
    return meter->work < MOST_WORK_BEFORE_RETRY;
}
