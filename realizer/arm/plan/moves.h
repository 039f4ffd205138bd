/* Turning what has just been asked of an arm into moves, at a speed that joints can make. */
#pragma once

#include "realizer/arm/ik/pose.h"
#include "realizer/arm/plan/posture.h"
#include "realizer/arm/plan/speed.h"

#define SHORTEST_MOVE MILLISECONDS(100)

/* The parts of a Wish. One behaviour holds each at a time. */
typedef enum {
    GOAL_PLACE,
    GOAL_CONSTELLATION,
    GOAL_POINTING,
    GOAL_ROLL,
    GOAL_FINGERS,
    GOAL_LIFTS, /* one for each Lift */
    GOAL_PART_COUNT = GOAL_LIFTS + LIFT_COUNT,
} GoalPart;

/* What changed at one instant. New strokes and fades are known by starting then. */
typedef struct {
    bool any;
    BmlTime durations[GOAL_PART_COUNT]; /* as asked; 0 for a part that did not change */
} Changes;

/* A posture that a contact depends on, and so must be used as it is. */
typedef struct {
    bool is_current;
    Posture posture;
} Choice;

/* What planning remembers from one instant to the next. */
typedef struct {
    BmlTime facing_due; /* when the last change of orientation arrives */
    BmlTime revisit;    /* when to plan again with no changes, or BML_NEVER */
    Choice placed, met; /* at the place, and at the other hand */
    Posture hanging;    /* the last that was found for a restful wish */
} Outlook;

/* One arm at the instant of planning. */
typedef struct {
    const Trajectories *trajectories;
    Side side;
    const ArmGoal *goal;
    Changes *changes;
    Outlook *outlook;
    BmlTime now;
} Situation;

/* Chooses the posture at the wish's place if that has to be done again, and adds that to the
 * changes. */
void moves_aim(Situation situation);

/* Starts the moves. If they would turn a joint faster than 1,500 degrees a second, those to blame
 * are lengthened, for as long as that helps. Returns the peak that is left. */
Peak moves_start(Situation situation);

/* The highest peak of one arm or of two. */
Peak moves_peak(const Situation *situations, int count);

/* Slows all that the arms are doing, together, by as much as their `peak` needs. */
void moves_slow_to_limit(const Situation *situations, int count, Peak peak);

/* When a part of the wish has been granted. */
BmlTime moves_arrival(Situation situation, GoalPart part);
