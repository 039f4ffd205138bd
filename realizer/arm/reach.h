/* Arm IK: the collarbone, the upper arm and the forearm that put the wrist at a point. */
#pragma once

#include "realizer/rig/limb.h"

/* All in arm space. */
typedef struct {
    Rotation clavicle; /* from the T-pose */
    Rotation upper;    /* the upper arm's frame; its Y is the elbow's hinge */
    Rotation forearm;  /* the forearm's frame, before any twist */
    Vector elbow, wrist;
} Reach;

/* `swivel` turns the elbow about the line from shoulder to wrist: 0 hangs it below, and a positive
 * angle lifts it outward.
 *
 * The result is continuous in both arguments, everywhere. To keep it so, the arm gives way softly
 * near full stretch, and a target in or behind the shoulder is pushed forward. */
Reach reach_solve(const Limb *limb, Vector wrist, float swivel);
