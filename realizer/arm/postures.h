/* How a posture holds an arm, as a gesture that is written for the right. */
#pragma once

#include "bml/model/behaviour.h"

/* With no parts, the arm hangs as it was born to. `is_low` says that the body sits or crouches. */
Gesture posture_gesture(LimbPose pose, Side side, bool is_low);
