/* One arm's state: its goal, which behaviour owns each part of that goal, and its planned motion.
 *
 * Changes at one instant are collected and then planned together, because a location, an
 * orientation and a handshape that start at once decide the key pose between them.
 */
#pragma once

#include "realizer/arm/plan/goal.h"

#define SHORTEST_MOVE MILLISECONDS(100)

/* The parts of an ArmGoal. Each has one owner at a time. */
typedef enum {
    GOAL_PLACE,
    GOAL_CONSTELLATION,
    GOAL_DIRECTION,
    GOAL_ROLL,
    GOAL_FINGERS,
    GOAL_JOINT_OFFSETS, /* one for each JointOffset */
    GOAL_PART_COUNT = GOAL_JOINT_OFFSETS + OFFSET_COUNT,
} GoalPart;

/* Pointing at a target that moves. A move that restarted at every update would never gather speed,
 * so each gets halfway before the next. */
typedef struct {
    Position point; /* given if the target has moved since the arm was last aimed */
    BmlTime next_aim;
    bool is_aiming; /* the current plan aims again, and so must not delay a release */
} TargetFollow;

/* A key pose that a contact depends on. While it is current, it is used without a new search. */
typedef struct {
    bool is_current;
    IkTarget key_pose;
} CachedKeyPose;

typedef struct {
    const BmlRig *rig;
    Side side;
    ArmGoal goal, rest;
    ArmGoal former_rest; /* before a shift that may yet be interrupted */
    Owner owners[GOAL_PART_COUNT];
    bool in_constellation;
    BmlTime constellation_begun;
    BmlTime strokes_pruned; /* when finished strokes were last removed */
    TargetFollow follow;

    /* What has changed since the last plan. A new span of a stroke is recognized by its start. */
    bool needs_plan;
    BmlTime changes[GOAL_PART_COUNT]; /* the duration asked for, or 0 if the part is unchanged */

    /* What the planner keeps from one plan to the next. */
    BmlTime orientation_due; /* when the last change of orientation arrives */
    BmlTime replan_at;       /* when to plan again even with no changes, or BML_NEVER */
    BmlTime guard_at;        /* when to call speed_guard, or BML_NEVER */
    CachedKeyPose at_place, at_constellation;
    IkTarget hanging; /* the last that was found for a hanging arm */
    Trajectory trajectory;
} Arm;

/* Loops over an array of two arms. */
#define FOR_EACH_ARM(arm, pair)                                                                    \
    for (__typeof__(*(pair)) *(arm) = (pair); (arm) < (pair) + 2; (arm)++)

static inline void arm_note_change(Arm *arm, GoalPart part, BmlTime duration) {
    assert(duration > 0);
    arm->needs_plan = true;
    arm->changes[part] = duration;
}
