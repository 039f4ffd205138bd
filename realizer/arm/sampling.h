/* The rotations of both arms' joints. An arm often holds still, so the pose that each will stop in
 * is solved once, beforehand. */
#pragma once

#include "realizer/arm/ik/pose.h"

typedef struct {
    BmlTime from[2];
    Rotation joints[2 * ARM_JOINT_COUNT];
} StillArms;

/* Call the first after any change to the flights or their host. Until the second, sampling is
 * slower.
 */
static inline void still_arms_disturb(StillArms *still) {
    still->from[0] = still->from[1] = BML_NEVER;
}

void still_arms_prepare(StillArms *still, const Trajectories *trajectories, BmlTime now);

/* Call it a little before arms_sample, with other work between. */
void arms_prefetch(const Trajectories *trajectories, const StillArms *still, BmlTime time);

/* Sets the normalized local rotations of every joint from the shoulders to the fingertips. */
void arms_sample(const Trajectories *trajectories, const StillArms *still, BmlTime time,
                 Rotation joints[JOINT_COUNT]);
