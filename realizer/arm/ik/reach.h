/* Arm IK: the collarbone, the upper arm and the forearm that put the wrist at a point. */
#pragma once

#include "realizer/arm/trajectory/lifts.h"
#include "realizer/rig/limb.h"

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

/* ---- Four at once ---- */

typedef struct {
    SimdRotation clavicle, upper, forearm;
    SimdVector shoulder, elbow, wrist;
} Reaches;

/* The arms' measurements, and what is asked of them. */
typedef struct {
    SimdVector clavicle, shoulder;
    SimdFloat upper_length, lower_length;
    SimdFloat lifts[LIFT_COUNT];
} Reachers;

Reachers reachers_of(const Limb *const limbs[SIMD_LANES], const Lifts *const lifts[SIMD_LANES]);

/* The same arm in every slot. */
Reachers reachers_alike(const Limb *limb, Lifts lifts);

void reaches_solve(Reaches *reaches, const Reachers *arms, const SimdVector *wrist,
                   SimdFloat swivel);

Reach reach_in(const Reaches *reaches, int lane);
