/* elbowRaise, shoulderRaise and shoulderHunch: on top of what the arm does by itself. */
#pragma once

#include <stdbool.h>

typedef enum { LIFT_ELBOW, LIFT_SHRUG, LIFT_HUNCH, LIFT_COUNT } Lift;

typedef struct {
    float angles[LIFT_COUNT];
} Lifts;

static inline bool lifts_are_equal(Lifts a, Lifts b) {
    return a.angles[LIFT_ELBOW] == b.angles[LIFT_ELBOW] &&
           a.angles[LIFT_SHRUG] == b.angles[LIFT_SHRUG] &&
           a.angles[LIFT_HUNCH] == b.angles[LIFT_HUNCH];
}
