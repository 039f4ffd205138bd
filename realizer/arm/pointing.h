/* Pointing, as a gesture whose place and orientation follow from a point. */
#pragma once

#include "realizer/arm/goals.h"

/* `point` is in the upper chest's T-pose space. For HAND_NONE, the hand on its side points. */
Gesture pointing_gesture(Hand hand, Vector point, int target);

/* Where a direction's word is taken to point. */
Vector pointing_far_point(const BmlRig *rig, Target direction);

/* For a gesture that has `pointed_at`. What is behind the arm, or far across the body, is pointed
 * at as nearly as it can. */
Place pointing_place(Performer performer, const Gesture *gesture);
Facing pointing_facing(Performer performer, const Gesture *gesture);
