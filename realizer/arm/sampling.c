#include "realizer/arm/sampling.h"

static void mirror(Rotation joints[ARM_JOINT_COUNT]) {
    for (ArmJoint joint = 0; joint < ARM_JOINT_COUNT; joint++) {
        wide_store(joints[joint].raw, wide_load(joints[joint].raw) * (Wide){1, -1, -1, 1});
    }
}

/* `joints` has the left arm's, and then the right's. */
static void solve(const Flights *flights, const Shots *shots, Rotation *joints) {
    Draft draft;
    pose_solve(&draft, flights, shots, POSE_WHOLE);
    WideRotation turns[ARM_DIGITS];
    pose_rotations(&draft, turns);
    for (int slot = 0; slot < shots->count; slot++) {
        int index = side_index(shots->sides[slot]);
        Rotation *arm = &joints[(size_t)index * ARM_JOINT_COUNT];
        for (ArmJoint joint = 0; joint < ARM_DIGITS; joint++) {
            wide_store(arm[joint].raw, (Wide){turns[joint].x[slot], turns[joint].y[slot],
                                              turns[joint].z[slot], turns[joint].w[slot]});
        }
        flight_finger_joints(flights->flights[index], shots->times[slot], &arm[ARM_DIGITS]);
        if (shots->sides[slot] == SIDE_RIGHT) {
            mirror(arm);
        }
    }
}

void still_arms_prepare(StillArms *still, const Flights *flights, BmlTime now) {
    if (still->from[0] != BML_NEVER) {
        return;
    }
    Shots shots = {0};
    for (Side side = SIDE_LEFT; side <= SIDE_RIGHT; side++) {
        BmlTime from = later(pose_still_from(flights, side), now);
        still->from[side_index(side)] = from;
        shots_add(&shots, side, from);
    }
    solve(flights, &shots, still->joints);
}

void arms_prefetch(const Flights *flights, const StillArms *still, BmlTime time) {
    for (size_t i = 0; i < 2; i++) {
        if (time < still->from[i]) {
            flight_prefetch(flights->flights[i]);
        } else {
            memory_prefetch(&still->joints[i * ARM_JOINT_COUNT], sizeof still->joints / 2);
        }
    }
}

void arms_sample(const Flights *flights, const StillArms *still, BmlTime time,
                 Rotation joints[JOINT_COUNT]) {
    Shots moving = {0};
    for (Side side = SIDE_LEFT; side <= SIDE_RIGHT; side++) {
        size_t index = (size_t)side_index(side);
        if (time < still->from[index]) {
            shots_add(&moving, side, time);
        } else {
            memcpy(&joints[first_arm_joint(side)], &still->joints[index * ARM_JOINT_COUNT],
                   ARM_JOINT_COUNT * sizeof *joints);
        }
    }
    if (moving.count > 0) {
        solve(flights, &moving, &joints[JOINT_LEFT_ARM]);
    }
}
