/* Solving the neck, the head and the eyes from the gaze and the head lexemes. */
#pragma once

#include "realizer/head/gaze.h"
#include "realizer/head/nods.h"

/* Everything that moves the head. */
typedef struct {
    GazeController gaze;
    Nods nods;
} Head;

/* Sets the local rotations of JOINT_NECK and JOINT_HEAD in `joints`. `inherited` is a rotation of
 * the trunk that they are to cancel. */
void head_solve(const Head *head, LookAngles inherited, BmlTime time, Rotation *joints);

/* What JOINT_NECK and JOINT_HEAD of `joints` do to points on the head, in the upper chest's space.
 */
Transform head_transform(const BmlRig *rig, const Rotation *joints);

/* The eyes' angles in the head's space that keep them on the gaze's target. `chest` is the upper
 * chest's orientation in the body's space, and `turn` the head's in the upper chest's. */
LookAngles head_look(const Head *head, Rotation chest, Rotation turn, BmlTime time);

/* `point` is in the rig's space. `target` is the number of the PlacedTarget there, or 0. */
TargetAngles head_target_angles(const BmlRig *rig, Vector point, int target);

/* Sets the local rotations of both eyes in `joints`, for an avatar whose eyes have those ranges. */
void head_turn_eyes(const GazeRange ranges[LOOK_COUNT], LookAngles look, Rotation *joints);
