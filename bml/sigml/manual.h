/* Reads <sign_manual> into steps: a posture and its motions, or several of those in a row.
 * manual.c reads the parts and their motions, and calls on postures.c and repetition.c. */
#pragma once

#include "bml/sigml/steps.h"

/* From one sign, or one part of a sign, to the first posture of the next. */
#define TRANSITION_SECONDS 0.35

/* `owner` is a sign or a <sign_manual>. The hands reach their first posture over `approach`, and
 * are not released from their last. Returns when they finish, or `approach.start` if unused. */
double manual_read(Lowering *lowering, StepList *steps, const XmlNode *owner, Interval approach);

/* What an element inherits from the elements that enclose it. */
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

/* These two read the children of `owner` that are of their kind: handconfigs, or locations and
 * constellations. The hands take the posture over `time`. */
void postures_read_handconfigs(const Scope *scope, const XmlNode *owner, Interval time);
void postures_read_locations(const Scope *scope, const XmlNode *owner, Interval time);

/* Repeats the steps from index `first` on, which take `time`, as the attributes of `element` say.
 * With `alternates`, the hands are out of phase. Returns when the last pass ends. */
double repetition_read(const Scope *scope, Element element, size_t first, Interval time,
                       bool alternates);
