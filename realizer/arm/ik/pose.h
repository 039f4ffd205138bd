/* Solves arms from their trajectories, in this order: wrist target, two-bone IK, hand orientation,
 * attachment, collision, wiggles. Four arms cost little more than one, so each call takes several
 * instants, or both arms. Results are in arm space. */
#pragma once

#include "realizer/arm/ik/batch.h"

/* Counts the work of one plan, in the units of plan/budget.c. */
typedef struct {
    int work;
    int per_call; /* what one call of the solver adds */
} Meter;

/* The solver's input. It has both arms, because an attachment can hold one hand to the other. */
typedef struct {
    const Spine *spine;
    Trajectory *trajectories[2];
    Meter *meter; /* NULL while sampling */

    /* While sampling, the trunk and the head of the frame's pose. NULL while planning, which asks
     * `spine` for its pose at each time. */
    const SpinePose *posed_spine;
} Trajectories;

/* Planning leaves out the steps that it allows for in another way. */
typedef enum { POSE_WHOLE, POSE_WITHOUT_WIGGLES, POSE_WITHOUT_WIGGLES_OR_CLEARANCE } PoseDetail;

/* Which arm to solve in each SIMD lane, and at what time. */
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
    assert(shots->count < SIMD_LANES);
    shots->sides[shots->count] = side;
    shots->times[shots->count++] = time;
}

/* Runs every step, and leaves the result in `batch`. */
void pose_solve(IkBatch *batch, const Trajectories *trajectories, const Shots *shots,
                PoseDetail detail);

/* The same, but stops after the hand orientation. A new move starts from the angles at that step.
 */
void pose_begin(IkBatch *batch, const Trajectories *trajectories, const Shots *shots,
                PoseDetail detail);

/* Solves an arm that holds still at `aim`, with collision. */
ArmPose pose_held(const Collider *collider, Aim aim, const FingerPose *fingers);

/* How far collision moves each wrist from its target, in metres. */
SimdVector pose_pushes(const Trajectories *trajectories, const Shots *shots);

/* How far its attachment moves each wrist, in metres. */
SimdVector pose_attachment_pulls(const Trajectories *trajectories, const Shots *shots);

/* The time from which the arm's pose stays the same, if only the spine moves the trunk and head. */
BmlTime pose_still_from(const Trajectories *trajectories, Side side);

/* Normalized local rotations, in arm space, from the shoulder to the hand. */
void pose_rotations(const IkBatch *batch, SimdRotation joints[ARM_DIGITS]);
