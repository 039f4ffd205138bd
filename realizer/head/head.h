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

HeadPose head_solve(const Head *moves, BmlTime time);

/* The local rotation of the eye on `side`, for an avatar whose eyes have those ranges. */
Rotation head_eye_rotation(const GazeRange ranges[LOOK_COUNT], Bearing look, Side side);

/* A rigid motion: a point moves to rotate(turn, point) + shift. */
typedef struct {
    Rotation turn;
    Vector shift;
} Carriage;

/* What the pose does to points on the head, in the space of the arm on `side`. */
Carriage head_carriage(const BmlRig *rig, const HeadPose *pose, Side side);
