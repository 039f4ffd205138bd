/* The working state of the arm solver, for up to four arms, one in each SIMD lane. They may be both
 * arms at one instant, or one arm at several. Spare lanes repeat the first. All is in arm space. */
#pragma once

#include "realizer/arm/ik/chain.h"
#include "realizer/arm/ik/collider.h"

typedef struct {
    SimdArmChain chain;
    SimdWrist wrist;
    SimdRotation hand;
} SimdArmPose;

/* The IK target of an arm at one instant. */
typedef struct {
    Vector target; /* of the wrist */
    ArmAngles arm_angles;
    Rotation hand; /* the orientation that the hand locks on to */
    JointOffsets joint_offsets;
} IkTarget;

/* The input of one lane. */
typedef struct {
    Collider collider;
    IkTarget aim;
    const Trajectory *trajectory;
    BmlTime time;
    const FingerPose *fingers; /* in place of the trajectory's, or NULL */
} IkInput;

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
    int work; /* beyond that of an unconstrained arm, in the units of plan/budget.c */
} IkBatch;

/* Solves the first `count` lanes' inputs, with the wrists kept out of the body. */
void batch_begin(IkBatch *batch);

/* Moves the wrists by `offset` metres. Each hand keeps its orientation, locked or not. So every
 * later step depends only on the angles that batch_begin found, and a move that starts from those
 * angles is continuous. */
void batch_offset_wrists(IkBatch *batch, const SimdVector *offset);

/* Moves the hands out of the body. */
void batch_collide(IkBatch *batch);

/* The offset, in metres, that takes a lane's hand out of the body if its frame is `hand`. */
Vector input_push(const IkInput *input, Transform hand);

/* Applies each lane's CrossFade to the local rotations that were solved for it. */
void batch_cross_fade(const IkBatch *batch, SimdRotation joints[ARM_DIGITS]);

ArmPose batch_pose(const IkBatch *batch, int lane);

static inline Transform poses_hand(const SimdArmPose *poses, int lane) {
    return (Transform){lane_rotation(&poses->hand, lane), lane_vector(&poses->chain.wrist, lane)};
}
