/* Where the eyes, the head, the neck and the trunk are aimed. Each has its own channel of angles in
 * the body's space, so the eyes keep their target whatever the head does. */
#pragma once

#include "bml/model/behaviour.h"
#include "realizer/motion/channel.h"
#include "realizer/pose/pose.h"

typedef enum { AIM_EYES, AIM_HEAD, AIM_NECK, AIM_TRUNK, AIM_COUNT } AimedPart;

/* The direction from the eyes to a point, which differs a little if the head turns to it too. */
typedef struct {
    int target; /* the number of the PlacedTarget at that point, or 0 */
    LookAngles with_eyes, with_head;
    float vergence; /* radians by which each eye turns inward */
} TargetAngles;

/* What is kept of a gaze, to aim it again when its target moves. */
typedef struct {
    int target; /* the number of a PlacedTarget, or 0 */
    Influence influence;
    LookAngles offset;
} GazeTracking;

typedef struct {
    Channel parts[AIM_COUNT];

    /* The gaze behind each channel's held value, its `rest` and its `former_rest`. */
    struct PartTracking {
        GazeTracking held, rest, former_rest;
    } tracking[AIM_COUNT];
} GazeController;

void gaze_init(GazeController *controller);

/* `angles` is NULL for a gaze at a direction word. */
void gaze_start(GazeController *controller, const Gaze *gaze, const TargetAngles *angles,
                const Schedule *schedule);

/* Whether the trunk, the head and the eyes together cannot turn as far as the target. */
bool gaze_falls_short(const TargetAngles *angles);

/* Call it when a placed target has moved. Returns whether any part is aimed at that target. */
bool gaze_follow(GazeController *controller, const TargetAngles *angles, BmlTime now);

/* Whether a shift has moved the rest of the eyes or the head away from straight ahead. */
bool gaze_is_shifted(const GazeController *controller);

void gaze_interrupt(GazeController *controller, Interruption interruption);

/* Starts the returns to rest that are due. Call it at gaze_next_event. */
void gaze_update(GazeController *controller, BmlTime now);
BmlTime gaze_next_event(const GazeController *controller);

/* Whether a return to rest is due that moves more than the eyes. */
bool gaze_turns_head_at(const GazeController *controller, BmlTime now);

/* When every part is back at rest, or BML_NEVER while one is held. */
BmlTime gaze_settles(const GazeController *controller);

/* When the moves that have begun are over. A part may still be held then. */
BmlTime gaze_arrival(const GazeController *controller);

/* Radians to the left, in the body's space. So the chest's yaw includes the hips'. */
typedef struct {
    float chest, hips;
} TrunkYaw;

TrunkYaw gaze_trunk_yaw(const GazeController *controller, BmlTime time);

/* The aim of the eyes, the head or the neck, in the body's space. */
LookAngles gaze_sample(const GazeController *controller, AimedPart part, BmlTime time);

/* Radians by which each eye turns inward. */
float gaze_vergence(const GazeController *controller, BmlTime time);
