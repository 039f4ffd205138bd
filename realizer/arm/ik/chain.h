/* Analytic IK for the collarbone, the upper arm and the forearm, and the contact points on a solved
 * arm. It takes four arms at once, one in each SIMD lane. All is in arm space, metres and radians.
 */
#pragma once

#include "realizer/arm/ik/trajectory.h"

typedef struct {
    SimdRotation clavicle; /* from the T-pose */
    SimdRotation upper;    /* the upper arm's frame; its Y is the elbow's hinge */
    SimdRotation forearm;  /* the forearm's frame, before any twist */
    SimdVector shoulder, elbow, wrist;
} SimdArmChain;

typedef struct {
    SimdArmChain chain;
    SimdWrist wrist;
    SimdRotation hand;
} SimdArmPose;

/* The inputs that stay the same from one solve to the next. */
typedef struct {
    SimdVector clavicle, shoulder;
    SimdFloat upper_length, lower_length;
    SimdFloat joint_offsets[OFFSET_COUNT];
} ChainSetup;

ChainSetup chain_setup(const Limb *const limbs[SIMD_LANES],
                       const JointOffsets *const joint_offsets[SIMD_LANES]);

/* The same arm in every lane. */
ChainSetup chain_setup_uniform(const Limb *limb, JointOffsets joint_offsets);

/* `swivel` turns the elbow about the line from shoulder to wrist: 0 hangs it below, and a positive
 * angle lifts it outward.
 *
 * The result is continuous in every argument, everywhere. To keep it so, the wrist falls softly
 * short near full stretch, and a target in or behind the shoulder is pushed forward. */
void chains_solve(SimdArmChain *chains, const ChainSetup *arms, const SimdVector *wrist,
                  SimdFloat swivel);

/* The skin at a contact on one lane's hand or arm, or midway between two. */
Skin skin_at(const Limb *limb, const SimdArmPose *poses, int lane, const FingerPose *fingers,
             const Contact contacts[2]);

static inline Transform poses_hand(const SimdArmPose *poses, int lane) {
    return (Transform){lane_rotation(&poses->hand, lane), lane_vector(&poses->chain.wrist, lane)};
}
