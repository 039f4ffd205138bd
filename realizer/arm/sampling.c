#include "realizer/arm/sampling.h"

static void mirror(Rotation joints[ARM_JOINT_COUNT]) {
    for (ArmJoint joint = 0; joint < ARM_JOINT_COUNT; joint++) {
        simd_store(joints[joint].raw, simd_load(joints[joint].raw) * (SimdFloat){1, -1, -1, 1});
    }
}

/* `joints` holds the left arm's joints, and then the right arm's. */
static void solve(const Trajectories *trajectories, const Shots *shots, Rotation *joints) {
    IkBatch batch;
    pose_solve(&batch, trajectories, shots, POSE_WHOLE);
    SimdRotation turns[ARM_DIGITS];
    pose_rotations(&batch, turns);
    for (int lane = 0; lane < shots->count; lane++) {
        int index = side_index(shots->sides[lane]);
        Rotation *arm = &joints[(size_t)index * ARM_JOINT_COUNT];
        for (ArmJoint joint = 0; joint < ARM_DIGITS; joint++) {
            simd_store(arm[joint].raw, (SimdFloat){turns[joint].x[lane], turns[joint].y[lane],
                                                   turns[joint].z[lane], turns[joint].w[lane]});
        }
        trajectory_finger_joints(trajectories->trajectories[index], shots->times[lane],
                                 &arm[ARM_DIGITS]);
        if (shots->sides[lane] == SIDE_RIGHT) {
            mirror(arm);
        }
    }
}

void arm_cache_prepare(ArmCache *cache, const Trajectories *trajectories, BmlTime now) {
    if (cache->from[0] != BML_NEVER) {
        return;
    }
    assert(trajectories->spine->still_from != BML_NEVER && !trajectories->posed_spine);
    Shots shots = {0};
    for (Side side = SIDE_LEFT; side <= SIDE_RIGHT; side++) {
        BmlTime from = later(pose_still_from(trajectories, side), now);
        cache->from[side_index(side)] = from;
        shots_add(&shots, side, from);
    }
    solve(trajectories, &shots, cache->joints);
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
    Shots moving = {0};
    for (Side side = SIDE_LEFT; side <= SIDE_RIGHT; side++) {
        size_t index = (size_t)side_index(side);
        if (time < cache->from[index] || !spine_is_cached) {
            shots_add(&moving, side, time);
        } else {
            memcpy(&joints[first_arm_joint(side)], &cache->joints[index * ARM_JOINT_COUNT],
                   ARM_JOINT_COUNT * sizeof *joints);
        }
    }
    if (moving.count > 0) {
        solve(trajectories, &moving, &joints[JOINT_LEFT_ARM]);
    }
}
