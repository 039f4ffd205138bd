/* Choosing how to hold an arm: where the elbow goes and which way the forearm rolls. These are
 * searches, so they run when a move starts and never while sampling. */
#pragma once

#include "realizer/arm/goals.h"
#include "realizer/arm/hand/fingers.h"
#include "realizer/arm/hand/wrist.h"

/* Everything that is asked of an arm. */
typedef struct {
    Place place;
    Facing facing;
    FingerPose fingers;
} Wish;

/* In arm space. */
typedef struct {
    Vector position; /* of the wrist */
    float swivel;
    Wrist wrist;
    Rotation hand; /* the frame that it achieves, which is as near to the wish as joints allow */
    float gap;     /* between the contact and its place */
    float cost;
} Posture;

/* The easiest posture with the wrist at `position`. */
Posture posture_at(const Limb *limb, const Wish *wish, Vector position);

/* The easiest posture that brings the wish's contact to its place. */
Posture posture_for(const Limb *limb, const Wish *wish);
