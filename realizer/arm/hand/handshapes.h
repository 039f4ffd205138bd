/* Converts handshapes to finger poses. The thumb is solved on the hand's own measurements, so it
 * reaches what it is meant to touch. */
#pragma once

#include "bml/language/gesture.h"
#include "realizer/arm/hand/fingers.h"

/* `bend_range` is the digit that means a fully bent joint. */
FingerPose handshape_pose(const Limb *limb, const HandshapeSpec *fingers, float bend_range);

/* Loosely curled, as a hand hangs. */
FingerPose handshape_relaxed(const Limb *limb);
