/* What an element of a <sign_manual> inherits from the elements that enclose it. */
#pragma once

#include "bml/sigml/steps/steps.h"

typedef struct {
    Lowering *lowering;
    StepList *steps;
    Side hands;        /* with SIDE_BOTH, the right does what is written and the left mirrors it */
    Symmetry symmetry; /* of the left hand's motions */

    /* Whether the left hand is out of phase: in lines, and in circles and oscillations. */
    bool opposes_lines, opposes_cycles;
    Interval approach; /* in which the hands take their first posture */
} Scope;

static inline Element element_of(const Scope *scope, const XmlNode *node) {
    return (Element){scope->lowering, node};
}

/* The hand that does what is written. */
static inline Side scope_main_hand(const Scope *scope) {
    return scope->hands == SIDE_LEFT ? SIDE_LEFT : SIDE_RIGHT;
}

/* Adds the step for the scope's hand, or for both. */
static inline void scope_add(const Scope *scope, Step step) {
    step.hand = scope_main_hand(scope);
    steps_add(scope->steps, step);
    if (scope->hands == SIDE_BOTH) {
        steps_add(scope->steps, step_mirrored(step, scope->symmetry));
    }
}

/* A split_ element's first child is for the right hand, and any other for the left. */
static inline Scope scope_of_split(const Scope *scope, size_t index) {
    Scope child = *scope;
    child.hands = index == 0 ? SIDE_RIGHT : SIDE_LEFT;
    return child;
}
