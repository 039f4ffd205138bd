/* Solving the neck, the head and the eyes from the gaze and the head lexemes. */
#pragma once

#include "realizer/head/nods.h"
#include "realizer/rig/rig.h"

typedef struct {
    Rotation neck, head; /* local */
    Transform transform; /* what they do to points on the head, in the upper chest's space */
} HeadPose;

/* All that moves the head. */
typedef struct {
    Attention attention;
    Nods nods;
} Head;

/* `borne` is a turn that the trunk gives it, and that it is to make up for. */
HeadPose head_solve(const Head *moves, const BmlRig *rig, LookAngles borne, BmlTime time);

/* Of the eyes within the head. It rides on the trunk's `lean`, and they keep their target. */
LookAngles head_look(const Head *moves, const HeadPose *pose, Vector lean, BmlTime time);

/* `point` is in the rig's space, and `target` is the number of the one that is there, or 0. */
Sight head_sight(const BmlRig *rig, Vector point, int target);

/* The local rotation of the eye on `side`, for an avatar whose eyes have those ranges. */
Rotation head_eye_rotation(const GazeRange ranges[LOOK_COUNT], LookAngles look, Side side);
