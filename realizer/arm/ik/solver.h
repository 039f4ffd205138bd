/* Solves arms from their trajectories, in this order: wrist target, two-bone IK, hand orientation,
 * attachment, collision, oscillations. Four arms cost little more than one, so each call takes
 * several instants, or both arms. Results are in arm space. */
#pragma once

#include "realizer/arm/ik/chain.h"
#include "realizer/arm/ik/collider.h"

/* Counts the work of one plan, in the units of plan/plan.h. */
typedef struct {
    int work;
    int per_call; /* what one call of the solver adds */
} WorkCounter;

/* The solver's input. It has both arms, because an attachment can hold one hand to the other. */
typedef struct {
    const Spine *spine;
    Trajectory *trajectories[2];
    WorkCounter *counter; /* NULL while sampling */

    /* While sampling, the trunk and the head of the frame's pose. A plan may fix them too. If it is
     * NULL, `spine` is asked for its pose at each time. */
    const SpinePose *posed_spine;
} Trajectories;

static inline Trajectory *trajectory_on(const Trajectories *trajectories, Side side) {
    return trajectories->trajectories[side_index(side)];
}

/* Planning leaves out the steps that it allows for in another way. */
typedef enum { IK_WHOLE, IK_WITHOUT_OSCILLATIONS, IK_WITHOUT_OSCILLATIONS_OR_CLEARANCE } IkDetail;

/* Which arm to solve in each SIMD lane, and at what time. */
typedef struct {
    int count;
    Side sides[SIMD_LANES];
    BmlTime times[SIMD_LANES];
} IkQueries;

static inline void queries_add(IkQueries *queries, Side side, BmlTime time) {
    assert(queries->count < SIMD_LANES);
    queries->sides[queries->count] = side;
    queries->times[queries->count++] = time;
}

/* The input of one lane. */
typedef struct {
    Collider collider;
    IkTarget aim;
    const Trajectory *trajectory;
    BmlTime time;
    const FingerPose *fingers; /* in place of the trajectory's, or NULL */
} IkInput;

/* The solver's working state and its result. Spare lanes repeat the first. */
typedef struct {
    int count;
    IkInput inputs[SIMD_LANES];

    ChainSetup arms;
    SimdVector target;
    SimdFloat swivel;
    SimdArmPose poses;

    /* The arm's length, a collision, an attachment or a slipping orientation lock has changed the
     * result, so the joints may turn far more sharply than the trajectory does. */
    SimdMask is_constrained;
    int work; /* beyond that of an unconstrained arm, in the units of plan/plan.h */
} IkBatch;

/* Runs every step, and leaves the result in `batch`. */
void ik_solve(IkBatch *batch, const Trajectories *trajectories, const IkQueries *queries,
              IkDetail detail);

/* The same, but stops after the hand orientation. A new move starts from the angles at that step.
 */
void ik_begin(IkBatch *batch, const Trajectories *trajectories, const IkQueries *queries,
              IkDetail detail);

/* Solves an arm that holds still at `aim`, with collision, in lane 0. */
void ik_solve_held(IkBatch *batch, const Collider *collider, IkTarget aim,
                   const FingerPose *fingers);

/* How far collision moves each wrist from its target, in metres. */
SimdVector ik_pushes(const Trajectories *trajectories, const IkQueries *queries);

/* How far its attachment moves each wrist, in metres. */
SimdVector ik_attachment_pulls(const Trajectories *trajectories, const IkQueries *queries);

/* The time from which the arm's pose stays the same, if only the spine moves the trunk and head. */
BmlTime ik_still_from(const Trajectories *trajectories, Side side);

/* Normalized local rotations, in arm space, from the shoulder to the hand. */
void ik_rotations(const IkBatch *batch, SimdRotation joints[ARM_DIGITS]);

/* skin_at, for the arm in one lane. */
Skin ik_skin(const IkBatch *batch, int lane, const Contact contacts[2]);

/* The offset, in metres, that takes a lane's hand out of the body if its frame is `hand`. */
Vector input_push(const IkInput *input, Transform hand);
