#include "realizer/arm/plan/ration.h"

/* In units of work, which take roughly a microsecond. A plan for a real sign uses about 40. */
enum { SEARCH_WORK = 20, MOST_WORK_IN_LOOK = 150, MOST_WORK_BEFORE_RETRY = 500 };

/* This many strokes, nods or sways double the cost of a pose. */
enum { LAYERS_A_UNIT = 8 };

/* Of the character's time. Past a credit, changes are gathered until a plan can be afforded. */
static const BmlTime plan_charge = MILLISECONDS(20), plan_credit = MILLISECONDS(500);
static const BmlTime work_charge = BML_MILLISECOND / 20, work_credit = MILLISECONDS(20);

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
    return (Meter){SEARCH_WORK, 1 + layers / LAYERS_A_UNIT};
}

int meter_limit_of_look(const Meter *meter) {
    return meter->work + MOST_WORK_IN_LOOK;
}

bool meter_allows_retry(const Meter *meter) {
    return meter->work < MOST_WORK_BEFORE_RETRY;
}
