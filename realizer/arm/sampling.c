#include "realizer/arm/sampling.h"

static void mirror(Rotation joints[ARM_JOINT_COUNT]) {
    for (ArmJoint joint = 0; joint < ARM_JOINT_COUNT; joint++) {
        simd_store(joints[joint].raw, simd_load(joints[joint].raw) * (SimdFloat){1, -1, -1, 1});
    }
}

/* `joints` holds the left arm's joints, and then the right arm's. */
static void solve(const Trajectories *trajectories, const IkQueries *queries, Rotation *joints) {
    IkBatch batch;
    ik_solve(&batch, trajectories, queries, IK_WHOLE);
    SimdRotation turns[ARM_DIGITS];
    ik_rotations(&batch, turns);
    for (int lane = 0; lane < queries->count; lane++) {
        Side side = queries->sides[lane];
        Rotation *arm = &joints[(size_t)side_index(side) * ARM_JOINT_COUNT];
        for (ArmJoint joint = 0; joint < ARM_DIGITS; joint++) {
            arm[joint] = lane_rotation(&turns[joint], lane);
        }
        trajectory_finger_joints(trajectory_on(trajectories, side), queries->times[lane],
                                 &arm[ARM_DIGITS]);
        if (side == SIDE_RIGHT) {
            mirror(arm);
        }
    }
}

void arm_cache_prepare(ArmCache *cache, const Trajectories *trajectories, BmlTime now) {
    if (cache->from[0] != BML_NEVER) {
        return;
    }
    assert(trajectories->spine->still_from != BML_NEVER && !trajectories->posed_spine);
    IkQueries queries = {0};
    for (Side side = SIDE_LEFT; side <= SIDE_RIGHT; side++) {
        BmlTime from = later(ik_still_from(trajectories, side), now);
        cache->from[side_index(side)] = from;
        queries_add(&queries, side, from);
    }
    solve(trajectories, &queries, cache->joints);
}

void arms_prefetch(const Trajectories *trajectories, const ArmCache *cache, BmlTime time) {
    for (size_t i = 0; i < 2; i++) {
        if (time < cache->from[i]) {
            trajectory_prefetch(trajectories->trajectories[i]);
        } else {
            memory_prefetch(&cache->joints[i * ARM_JOINT_COUNT], sizeof cache->joints / 2);
        }
    }
}

void arms_sample(const Trajectories *trajectories, const ArmCache *cache, BmlTime time,
                 Rotation joints[JOINT_COUNT]) {
    assert(trajectories->posed_spine);
    bool spine_is_cached = trajectories->posed_spine == &trajectories->spine->still;
    IkQueries moving = {0};
    for (Side side = SIDE_LEFT; side <= SIDE_RIGHT; side++) {
        size_t index = (size_t)side_index(side);
        if (time < cache->from[index] || !spine_is_cached) {
            queries_add(&moving, side, time);
        } else {
            memcpy(&joints[first_arm_joint(side)], &cache->joints[index * ARM_JOINT_COUNT],
                   ARM_JOINT_COUNT * sizeof *joints);
        }
    }
    if (moving.count > 0) {
        solve(trajectories, &moving, &joints[JOINT_LEFT_ARM]);
    }
}
