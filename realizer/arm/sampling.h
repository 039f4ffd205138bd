/* Sampling the joints of both arms for a frame. An arm often holds still, so the pose that each
 * will stop in is cached. */
#pragma once

#include "realizer/arm/ik/solver.h"

typedef struct {
    BmlTime from[2]; /* when each arm stops; BML_NEVER while the cache is invalid */
    Rotation joints[2 * ARM_JOINT_COUNT];
} ArmCache;

/* Call it after any change to the trajectories or the spine. */
static inline void arm_cache_invalidate(ArmCache *cache) {
    cache->from[0] = cache->from[1] = BML_NEVER;
}

/* Fills the cache if it is invalid, after spine_prepare. This makes sampling faster, and changes no
 * pose. */
void arm_cache_prepare(ArmCache *cache, const Trajectories *trajectories, BmlTime now);

/* Call it a little before arms_sample, with other work between. */
void arms_prefetch(const Trajectories *trajectories, const ArmCache *cache, BmlTime time);

/* Sets the normalized local rotations of every joint from the shoulders to the fingertips, solved
 * against `trajectories->posed_spine`. The cache is used only if that is the spine's cached pose.
 */
void arms_sample(const Trajectories *trajectories, const ArmCache *cache, BmlTime time,
                 Rotation joints[JOINT_COUNT]);
