/* Where the points that contacts name are, on a posed arm. */
#pragma once

#include "realizer/arm/hand/fingers.h"
#include "realizer/arm/hand/wrist.h"
#include "realizer/arm/ik/reach.h"

/* In arm space. */
typedef struct {
    Reach reach;
    Wrist wrist;
    Rotation hand;
    FingerPose fingers;
} ArmPose;

/* The skin at a contact on the hand or the arm, or midway between two, in arm space. */
Skin skin_at(const Limb *limb, const ArmPose *pose, const Contact contacts[2]);
