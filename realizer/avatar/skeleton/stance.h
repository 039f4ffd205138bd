/* Bringing a model from however it was saved to the rig's axes and T-pose. */
#pragma once

#include "realizer/avatar/skeleton/skeleton.h"

/* Whether the spine carries on the line of the legs, as a fox's does not. */
bool stance_is_upright(const Skeleton *skeleton);

/* The turn that stands the model up and faces it to +Z. `usual` is the one that its format implies,
 * which is kept unless the bones clearly say otherwise. */
Rotation stance_facing(const Skeleton *skeleton, Rotation usual);

/* Turns the limbs of an upright, forward-facing model into the T-pose. With `keeps_near_misses`,
 * a bone that is roughly there stays, so that a VRM's own T-pose remains the one that counts. */
void stance_straighten(const Skeleton *skeleton, bool keeps_near_misses);
