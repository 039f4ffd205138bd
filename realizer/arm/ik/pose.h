/* Solving arms from their flights: target, IK, orientation, tether, collision, wiggles.
 * Four cost little more than one, so each call takes several instants, or both arms. */
#pragma once

#include "realizer/arm/ik/batch.h"

/* Counts the work of one plan; see plan/ration.h. */
typedef struct {
    int work;
    int per_call; /* of the solver */
} Meter;

/* Both arms, since a tether ties one to the other. */
typedef struct {
    const Spine *spine;
    Trajectory *trajectories[2];
    Meter *meter; /* NULL while sampling */
} Trajectories;

/* Planning leaves out what it accounts for in another way. */
typedef enum { POSE_WHOLE, POSE_WITHOUT_WIGGLES, POSE_WITHOUT_WIGGLES_OR_CLEARANCE } PoseDetail;

/* Which arm is in each slot, and when. */
typedef struct {
    int count;
    Side sides[SIMD_LANES];
    BmlTime times[SIMD_LANES];
} Shots;

/* In the order of side_index. */
static inline Shots shots_of_both(BmlTime time) {
    return (Shots){2, {SIDE_LEFT, SIDE_RIGHT}, {time, time}};
}

static inline void shots_add(Shots *shots, Side side, BmlTime time) {
    shots->sides[shots->count] = side;
    shots->times[shots->count++] = time;
}

/* Each of these fills in `batch`. */
void pose_solve(IkBatch *batch, const Trajectories *trajectories, const Shots *shots,
                PoseDetail detail);

/* Only as far as the angles that the lock is making. A new move starts from these. */
void pose_begin(IkBatch *batch, const Trajectories *trajectories, const Shots *shots,
                PoseDetail detail);

/* An arm that has arrived. */
ArmPose pose_held(const Collider *collider, Aim aim, const FingerPose *fingers);

/* How far the body pushes each wrist from where it is sent. */
SimdVector pose_pushes(const Trajectories *trajectories, const Shots *shots);

/* How far its tether is moving each wrist. */
SimdVector pose_attachment_pulls(const Trajectories *trajectories, const Shots *shots);

/* From then on, the arm's pose stays the same. */
BmlTime pose_still_from(const Trajectories *trajectories, Side side);

/* Normalized local rotations, in arm space, from the shoulder to the hand. */
void pose_rotations(const IkBatch *batch, SimdRotation joints[ARM_DIGITS]);
