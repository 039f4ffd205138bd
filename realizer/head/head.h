/* Solving the neck, the head and the eyes from the gaze and the head lexemes. */
#pragma once

#include "realizer/head/nods.h"
#include "realizer/rig/rig.h"

typedef struct {
    Rotation neck, head, eyes; /* local */
    Bearing look;              /* of the eyes, within the head */
} HeadPose;

HeadPose head_solve(const Attention *attention, const Nods *nods, BmlTime time);

/* A rigid motion: a point moves to rotate(turn, point) + shift. */
typedef struct {
    Rotation turn;
    Vector shift;
} Carriage;

/* What the pose does to points on the head, in the chest's T-pose space. */
Carriage head_carriage(const BmlRig *rig, const HeadPose *pose);
