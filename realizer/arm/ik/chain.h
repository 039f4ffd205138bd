/* Analytic IK for the collarbone, the upper arm and the forearm, and the contact points on a solved
 * arm. All is in arm space, metres and radians. */
#pragma once

#include "realizer/arm/trajectory/trajectory.h"

typedef struct {
    Rotation clavicle; /* from the T-pose */
    Rotation upper;    /* the upper arm's frame; its Y is the elbow's hinge */
    Rotation forearm;  /* the forearm's frame, before any twist */
    Vector shoulder, elbow, wrist;
} ArmChain;

typedef struct {
    ArmChain chain;
    Wrist wrist;
    Rotation hand;
    FingerPose fingers;
} ArmPose;

/* `swivel` turns the elbow about the line from shoulder to wrist: 0 hangs it below, and a positive
 * angle lifts it outward.
 *
 * The result is continuous in every argument, everywhere. To keep it so, the wrist falls softly
 * short near full stretch, and a target in or behind the shoulder is pushed forward. */
ArmChain chain_solve(const Limb *limb, Vector wrist, float swivel, JointOffsets joint_offsets);

/* The skin at a contact on the hand or the arm, or midway between two. */
Skin skin_at(const Limb *limb, const ArmPose *pose, const Contact contacts[2]);

/* ---- Four arms at once, one in each SIMD lane ---- */

typedef struct {
    SimdRotation clavicle, upper, forearm;
    SimdVector shoulder, elbow, wrist;
} SimdArmChain;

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

void chains_solve(SimdArmChain *chains, const ChainSetup *arms, const SimdVector *wrist,
                  SimdFloat swivel);

ArmChain chain_in(const SimdArmChain *chains, int lane);
