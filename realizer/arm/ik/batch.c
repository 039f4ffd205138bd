#include "realizer/arm/ik/batch.h"

#include <assert.h>

enum { COLLISION_ROUNDS = 2, NUDGE_WORK = 3 };

/* The orientation lock fades out between these errors, before the wrist's angles become unstable.
 */
static const float lock_holds = DEGREES(25), lock_gone = DEGREES(75);
static const float lock_matters = 0.6F; /* below this its weight is negligible */
static const float least_miss_metres = 1e-5F;

static SimdFloat angle_apart(SimdRotation a, SimdRotation b) {
    SimdFloat cosine = simd_abs((a.x * b.x + a.y * b.y) + (a.z * b.z + a.w * b.w));
    return 2 * simd_slope_angle(simd_sqrt(simd_positive(1 - simd_square(cosine))), cosine);
}

/* Blends the wrists' angles, by `lock`, towards those that give the orientations in `poses.hand`.
 */
static void apply_lock(IkBatch *batch, SimdFloat lock) {
    Poses *poses = &batch->poses;
    SimdWrist planned = poses->wrist;
    SimdRotation wanted = simd_within(poses->reach.forearm, poses->hand);
    SimdFloat error = angle_apart(wanted, wrists_rotation(planned));
    SimdFloat weight = simd_square(simd_square(simd_clamp(lock, 0, 1))) *
                       simd_smooth_step(lock_gone, lock_holds, error);
    batch->is_constrained |= (error > lock_holds) & (lock > lock_matters);
    SimdWrist exact = wrists_from_rotation(wanted, planned.twist);
    poses->wrist =
        wrists_limited((SimdWrist){simd_mix(planned.twist, exact.twist, weight),
                                   simd_mix(planned.flexion, exact.flexion, weight),
                                   simd_mix(planned.deviation, exact.deviation, weight)});
    poses->hand = simd_compose(poses->reach.forearm, wrists_rotation(poses->wrist));
}

void batch_begin(IkBatch *batch) {
    assert(batch->count > 0 && batch->count <= SIMD_LANES);
    Vector targets[SIMD_LANES];
    for (int lane = 0; lane < batch->count; lane++) {
        const Subject *subject = &batch->subjects[lane];
        targets[lane] = collider_clear_wrist(
            &subject->collider, collider_leaned(&subject->collider, subject->aim.target));
    }
    const Vector *cleared[SIMD_LANES];
    const Aim *aims[SIMD_LANES];
    const Limb *limbs[SIMD_LANES];
    const Lifts *lifts[SIMD_LANES];
    for (int lane = 0; lane < SIMD_LANES; lane++) {
        int source = lane < batch->count ? lane : 0;
        cleared[lane] = &targets[source];
        aims[lane] = &batch->subjects[source].aim;
        limbs[lane] = batch->subjects[source].collider.limb;
        lifts[lane] = &aims[lane]->lifts;
    }
    batch->work = 0;
    batch->arms = chain_setup(limbs, lifts);
    batch->target =
        (SimdVector){SIMD_GATHER(cleared, x), SIMD_GATHER(cleared, y), SIMD_GATHER(cleared, z)};
    batch->swivel = SIMD_GATHER(aims, arm_angles.swivel);
    batch->poses.hand = SIMD_GATHER_ROTATIONS(aims, hand);
    batch->poses.wrist = (SimdWrist){SIMD_GATHER(aims, arm_angles.wrist.twist),
                                     SIMD_GATHER(aims, arm_angles.wrist.flexion),
                                     SIMD_GATHER(aims, arm_angles.wrist.deviation)};
    chains_solve(&batch->poses.reach, &batch->arms, &batch->target, batch->swivel);
    SimdVector miss = simd_subtract(batch->poses.reach.wrist, SIMD_GATHER_VECTORS(aims, target));
    batch->is_constrained = simd_dot(miss, miss) > square(least_miss_metres);
    apply_lock(batch, SIMD_GATHER(aims, arm_angles.lock));
}

void batch_nudge(IkBatch *batch, const SimdVector *offset) {
    batch->target = simd_add(batch->target, *offset);
    batch->work += NUDGE_WORK;
    batch->is_constrained |= simd_is_nonzero(*offset);
    chains_solve(&batch->poses.reach, &batch->arms, &batch->target, batch->swivel);
    apply_lock(batch, simd_splat(1));
}

Vector subject_push(const Subject *subject, Transform hand) {
    const Collider *collider = &subject->collider;
    Hull spare;
    if (subject->fingers) {
        hull_fit(&spare, collider->limb, subject->fingers);
        return collider_push_hand(collider, &spare, hand);
    }
    return collider_is_near(collider, trajectory_hand_aabb(subject->trajectory, subject->time),
                            &hand)
               ? collider_push_hand(
                     collider, trajectory_hull(subject->trajectory, subject->time, &spare), hand)
               : (Vector){0};
}

/* The wrist's limits may turn a hand as it is pushed, and so call for another push. */
void batch_collide(IkBatch *batch) {
    unsigned to_check = ~0U;
    for (int round = 0; round < COLLISION_ROUNDS; round++) {
        SimdVector pushes = {0};
        unsigned pushed = 0;
        for (int lane = 0; lane < batch->count; lane++) {
            Vector push = to_check & 1U << lane ? subject_push(&batch->subjects[lane],
                                                               poses_hand(&batch->poses, lane))
                                                : (Vector){0};
            if (is_nonzero(push)) {
                put_vector(&pushes, lane, push);
                pushed |= 1U << lane;
            }
        }
        if (!pushed) {
            return;
        }
        batch_nudge(batch, &pushes);
        to_check = pushed;
    }
}

void batch_cross_fade(const IkBatch *batch, SimdRotation joints[ARM_DIGITS]) {
    for (int lane = 0; lane < batch->count; lane++) {
        const CrossFade *fade = &batch->subjects[lane].trajectory->cross_fade;
        BmlTime time = batch->subjects[lane].time;
        for (ArmJoint joint = 0; time < span_end(fade->span) && joint < ARM_DIGITS; joint++) {
            SimdRotation *solved = &joints[joint];
            Rotation mixed = glms_quat_nlerp(fade->from[joint], rotation_in(solved, lane),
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
    const Subject *subject = &batch->subjects[lane];
    const Poses *poses = &batch->poses;
    return (ArmPose){chain_in(&poses->reach, lane), wrist_in(&poses->wrist, lane),
                     rotation_in(&poses->hand, lane),
                     subject->fingers ? *subject->fingers
                                      : trajectory_fingers(subject->trajectory, subject->time)};
}
