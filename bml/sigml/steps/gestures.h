/* Writes steps as gesture behaviours. The behaviours name the RIGHT and LEFT hands and are mirrored
 * already, so they do not depend on the character's `config`. */
#pragma once

#include "bml/sigml/steps/steps.h"

/* Adds a behaviour for each step, in order of time. Every step has been released. */
void gestures_write(Lowering *lowering, const StepList *steps);
