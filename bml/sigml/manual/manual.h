/* Reads <sign_manual> into steps: a posture and its motions, or several of those in a row. */
#pragma once

#include "bml/sigml/steps/steps.h"

/* From one sign, or one part of a sign, to the first posture of the next. */
#define TRANSITION_SECONDS 0.35

/* `owner` is a sign or a <sign_manual>. The hands reach their first posture over `approach`, and
 * are not released from their last. Returns when they finish, or `approach.start` if unused. */
double manual_read(Lowering *lowering, StepList *steps, const XmlNode *owner, Interval approach);
