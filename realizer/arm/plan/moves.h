/* Turns changes of an arm's goal into moves on its trajectory, within the joints' speed limit. */
#pragma once

#include "realizer/arm/plan/key_pose.h"
#include "realizer/arm/plan/speed.h"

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

/* What has changed since the last plan. A new span of a stroke is recognized by its start. */
typedef struct {
    bool any;
    BmlTime durations[GOAL_PART_COUNT]; /* as asked; 0 for a part that did not change */
} Changes;

/* A key pose that a contact depends on. While it is current, it is used without a new search. */
typedef struct {
    bool is_current;
    KeyPose key_pose;
} CachedKeyPose;

/* What the planner keeps from one plan to the next. */
typedef struct {
    BmlTime orientation_due; /* when the last change of orientation arrives */
    BmlTime replan_at;       /* when to plan again even with no changes, or BML_NEVER */
    BmlTime guard_at;        /* when to call speed_guard, or BML_NEVER */
    CachedKeyPose at_place, at_constellation;
    KeyPose hanging; /* the last that was found for a hanging arm */
} PlanState;

/* The inputs and outputs of one plan for one arm. */
typedef struct {
    const Trajectories *trajectories;
    Side side;
    Trajectory *trajectory; /* this side's */
    const ArmGoal *goal;
    Changes *changes;
    PlanState *plan;
    BmlTime now;
} ArmPlanner;

/* Searches for the key pose at the goal's place if the changes call for that, and then marks the
 * place as changed. */
void moves_aim(ArmPlanner planner);

/* Starts the moves. If they would turn a joint too fast, the shortest are lengthened, for as long
 * as that helps. Returns the peak that remains. */
SpeedPeak moves_start(ArmPlanner planner);

/* The highest peak of one arm or of two. */
SpeedPeak moves_peak(const ArmPlanner *planners, int count);

/* Slows all the moves of one arm or of two together, by as much as their `peak` needs. */
void moves_slow_to_limit(const ArmPlanner *planners, int count, SpeedPeak peak);

/* When the last move of a part of the goal arrives. */
BmlTime moves_arrival(ArmPlanner planner, GoalPart part);
