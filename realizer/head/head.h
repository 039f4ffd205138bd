/* Solving the neck, the head and the eyes from the gaze and the head lexemes. */
#pragma once

#include "realizer/head/nods.h"
#include "realizer/rig/rig.h"

typedef struct {
    Rotation neck, head; /* local */
    Bearing look;        /* of the eyes, within the head */
} HeadPose;

/* All that moves the head. */
typedef struct {
    Attention attention;
    Nods nods;
} Head;

/* The head rides on the trunk's `lean`, and the eyes keep their target. */
HeadPose head_solve(const Head *moves, Vector lean, BmlTime time);

/* The local rotation of the eye on `side`, for an avatar whose eyes have those ranges. */
Rotation head_eye_rotation(const GazeRange ranges[LOOK_COUNT], Bearing look, Side side);

/* What the pose does to points on the head, in the upper chest's space. */
Carriage head_carriage(const BmlRig *rig, const HeadPose *pose);
