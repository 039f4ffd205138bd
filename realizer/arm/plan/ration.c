#include "realizer/arm/plan/ration.h"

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

BmlTime ration_next_plan(const Ration *ration) {
    return later(ration->for_number - plan_credit, ration->for_work - work_credit);
}

void ration_charge(Ration *ration, const Meter *meter, BmlTime now) {
    ration->for_number = later(ration->for_number, now) + plan_charge;
    ration->for_work = later(ration->for_work, now) + meter->work * work_charge;
}

Meter meter_for(const Flights *flights, BmlTime now) {
    int left = flight_layers(flights->flights[0], now);
    int right = flight_layers(flights->flights[1], now);
    int layers = host_layers(flights->host, now) + (left > right ? left : right);
    int per_call = 1 + layers * layers / SQUARED_LAYERS_A_UNIT;
    return (Meter){SEARCH_WORK, per_call < MOST_WORK_A_CALL ? per_call : MOST_WORK_A_CALL};
}

int meter_limit_of_look(const Meter *meter) {
    return meter->work + (meter_allows_retry(meter) ? MOST_WORK_IN_LOOK : MOST_WORK_IN_LATE_LOOK);
}

bool meter_allows_retry(const Meter *meter) {
    return meter->work < MOST_WORK_BEFORE_RETRY;
}
