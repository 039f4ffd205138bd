/* The shapes round the eyes that follow from where they look and how shut they are. */
#pragma once

#include "base/math/geometry.h"

/* The angles at which an eyeLook shape is at 1. */
#define FULL_LOOK_SIDEWAYS DEGREES(35)
#define FULL_LOOK_VERTICAL DEGREES(28)

/* Adds the eyeLook shapes, and the lids that ride on the eyeballs, to `weights`. `left` and `up`
 * are the eyes' angles within the head, in radians. */
void eyes_look(float left, float up, float *weights);

/* Closed lids cannot also be wide, and leave a squint little to do. Call it last. */
void eyes_reconcile_lids(float *weights);
