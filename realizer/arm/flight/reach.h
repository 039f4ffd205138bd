/* Arm IK: the collarbone, the upper arm and the forearm that put the wrist at a point. */
#pragma once

#include "realizer/rig/limb.h"

/* elbowRaise, shoulderRaise and shoulderHunch: on top of what the arm does by itself. */
typedef enum { LIFT_ELBOW, LIFT_SHRUG, LIFT_HUNCH, LIFT_COUNT } Lift;

typedef struct {
    float angles[LIFT_COUNT];
} Lifts;

static inline bool lifts_are_equal(Lifts a, Lifts b) {
    return a.angles[LIFT_ELBOW] == b.angles[LIFT_ELBOW] &&
           a.angles[LIFT_SHRUG] == b.angles[LIFT_SHRUG] &&
           a.angles[LIFT_HUNCH] == b.angles[LIFT_HUNCH];
}

/* All in arm space. */
typedef struct {
    Rotation clavicle; /* from the T-pose */
    Rotation upper;    /* the upper arm's frame; its Y is the elbow's hinge */
    Rotation forearm;  /* the forearm's frame, before any twist */
    Vector shoulder, elbow, wrist;
} Reach;

/* `swivel` turns the elbow about the line from shoulder to wrist: 0 hangs it below, and a positive
 * angle lifts it outward.
 *
 * The result is continuous in every argument, everywhere. To keep it so, the arm gives way softly
 * near full stretch, and a target in or behind the shoulder is pushed forward. */
Reach reach_solve(const Limb *limb, Vector wrist, float swivel, Lifts lifts);
