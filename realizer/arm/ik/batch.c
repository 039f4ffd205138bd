#include "realizer/arm/ik/batch.h"

#include <assert.h>

enum { COLLISION_ROUNDS = 2, OFFSET_WORK = 3 };

/* The orientation lock fades out between these errors, before the wrist's angles become unstable.
 */
static const float lock_holds = DEGREES(25), lock_gone = DEGREES(75);
static const float lock_matters = 0.6F; /* below this its weight is negligible */
static const float least_miss_metres = 1e-5F;

static SimdFloat angle_apart(SimdRotation a, SimdRotation b) {
    SimdFloat cosine = simd_abs((a.x * b.x + a.y * b.y) + (a.z * b.z + a.w * b.w));
    return 2 * simd_atan2_positive(simd_sqrt(simd_positive(1 - simd_square(cosine))), cosine);
}

/* Blends the wrists' angles, by `lock`, towards those that give the orientations in `poses.hand`.
 */
static void apply_lock(IkBatch *batch, SimdFloat lock) {
    SimdArmPose *poses = &batch->poses;
    SimdWrist planned = poses->wrist;
    SimdRotation wanted = simd_relative(poses->chain.forearm, poses->hand);
    SimdFloat error = angle_apart(wanted, wrists_rotation(planned));
    SimdFloat weight = simd_square(simd_square(simd_clamp(lock, 0, 1))) *
                       simd_smooth_step(lock_gone, lock_holds, error);
    batch->is_constrained |= (error > lock_holds) & (lock > lock_matters);
    SimdWrist exact = wrists_from_rotation(wanted, planned.twist);
    poses->wrist =
        wrists_limited((SimdWrist){simd_mix(planned.twist, exact.twist, weight),
                                   simd_mix(planned.flexion, exact.flexion, weight),
                                   simd_mix(planned.deviation, exact.deviation, weight)});
    poses->hand = simd_compose(poses->chain.forearm, wrists_rotation(poses->wrist));
}

void batch_begin(IkBatch *batch) {
    assert(batch->count > 0 && batch->count <= SIMD_LANES);
    Vector targets[SIMD_LANES];
    for (int lane = 0; lane < batch->count; lane++) {
        const IkInput *input = &batch->inputs[lane];
        targets[lane] = collider_clear_wrist(&input->collider,
                                             collider_leaned(&input->collider, input->aim.target));
    }
    const Vector *cleared[SIMD_LANES];
    const IkTarget *aims[SIMD_LANES];
    const Limb *limbs[SIMD_LANES];
    const JointOffsets *joint_offsets[SIMD_LANES];
    for (int lane = 0; lane < SIMD_LANES; lane++) {
        int source = lane < batch->count ? lane : 0;
        cleared[lane] = &targets[source];
        aims[lane] = &batch->inputs[source].aim;
        limbs[lane] = batch->inputs[source].collider.limb;
        joint_offsets[lane] = &aims[lane]->joint_offsets;
    }
    batch->work = 0;
    batch->arms = chain_setup(limbs, joint_offsets);
    batch->target =
        (SimdVector){SIMD_GATHER(cleared, x), SIMD_GATHER(cleared, y), SIMD_GATHER(cleared, z)};
    batch->swivel = SIMD_GATHER(aims, arm_angles.swivel);
    batch->poses.hand = SIMD_GATHER_ROTATIONS(aims, hand);
    batch->poses.wrist = (SimdWrist){SIMD_GATHER(aims, arm_angles.wrist.twist),
                                     SIMD_GATHER(aims, arm_angles.wrist.flexion),
                                     SIMD_GATHER(aims, arm_angles.wrist.deviation)};
    chains_solve(&batch->poses.chain, &batch->arms, &batch->target, batch->swivel);
    SimdVector miss = simd_subtract(batch->poses.chain.wrist, SIMD_GATHER_VECTORS(aims, target));
    batch->is_constrained = simd_dot(miss, miss) > square(least_miss_metres);
    apply_lock(batch, SIMD_GATHER(aims, arm_angles.lock));
}

void batch_offset_wrists(IkBatch *batch, const SimdVector *offset) {
    batch->target = simd_add(batch->target, *offset);
    batch->work += OFFSET_WORK;
    batch->is_constrained |= simd_is_nonzero(*offset);
    chains_solve(&batch->poses.chain, &batch->arms, &batch->target, batch->swivel);
    apply_lock(batch, simd_splat(1));
}

Vector input_push(const IkInput *input, Transform hand) {
    const Collider *collider = &input->collider;
    HandSpheres spare;
    if (input->fingers) {
        hand_spheres_fit(&spare, collider->limb, input->fingers);
        return collider_push_hand(collider, &spare, hand);
    }
    return collider_is_near(collider, trajectory_hand_aabb(input->trajectory, input->time), &hand)
               ? collider_push_hand(collider,
                                    trajectory_hand_spheres(input->trajectory, input->time, &spare),
                                    hand)
               : (Vector){0};
}

/* The wrist's limits may turn a hand as it is pushed, and so call for another push. */
void batch_collide(IkBatch *batch) {
    unsigned to_check = ~0U;
    for (int round = 0; round < COLLISION_ROUNDS; round++) {
        SimdVector pushes = {0};
        unsigned pushed = 0;
        for (int lane = 0; lane < batch->count; lane++) {
            Vector push = to_check & 1U << lane
                              ? input_push(&batch->inputs[lane], poses_hand(&batch->poses, lane))
                              : (Vector){0};
            if (is_nonzero(push)) {
                set_lane_vector(&pushes, lane, push);
                pushed |= 1U << lane;
            }
        }
        if (!pushed) {
            return;
        }
        batch_offset_wrists(batch, &pushes);
        to_check = pushed;
    }
}

void batch_cross_fade(const IkBatch *batch, SimdRotation joints[ARM_DIGITS]) {
    for (int lane = 0; lane < batch->count; lane++) {
        const CrossFade *fade = &batch->inputs[lane].trajectory->cross_fade;
        BmlTime time = batch->inputs[lane].time;
        for (ArmJoint joint = 0; time < span_end(fade->span) && joint < ARM_DIGITS; joint++) {
            SimdRotation *solved = &joints[joint];
            Rotation mixed = glms_quat_nlerp(fade->from[joint], lane_rotation(solved, lane),
                                             span_ease(fade->span, time));
            solved->x[lane] = mixed.x;
            solved->y[lane] = mixed.y;
            solved->z[lane] = mixed.z;
            solved->w[lane] = mixed.w;
        }
    }
}

ArmPose batch_pose(const IkBatch *batch, int lane) {
    assert(lane < batch->count);
    const IkInput *input = &batch->inputs[lane];
    const SimdArmPose *poses = &batch->poses;
    return (ArmPose){chain_in(&poses->chain, lane), wrist_in(&poses->wrist, lane),
                     lane_rotation(&poses->hand, lane),
                     input->fingers ? *input->fingers
                                    : trajectory_fingers(input->trajectory, input->time)};
}
