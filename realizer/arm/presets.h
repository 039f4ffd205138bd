/* The `pointing` and `posture` behaviours, expressed as gestures for the arms to play. */
#pragma once

#include "bml/model/behaviour.h"
#include "realizer/rig/rig.h"

/* `point` is in metres, in the upper chest's T-pose space. `target` is the number of the named
 * target that is there, or 0. For HAND_NONE, the hand on the point's side is used. */
Gesture pointing_gesture(Hand hand, Vector point, int target);

/* The point in model space, in metres, that stands for a direction such as LEFT. */
Vector pointing_far_point(const BmlRig *rig, DirectionWord direction);

/* The gesture that holds one arm in a posture. It has no parts if the arm just hangs. `is_low` says
 * that the body sits or crouches. */
Gesture posture_gesture(LimbPose pose, Side side, bool is_low);
