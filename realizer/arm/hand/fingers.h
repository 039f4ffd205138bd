/* The pose of the five digits, and its forward kinematics. Units are metres and radians. */
#pragma once

#include "realizer/rig/limb.h"

typedef struct {
    Vector base;       /* a rotation vector in the digit's frame */
    float middle, tip; /* flexion */
} DigitPose;

enum { FINGER_COMPONENTS = FINGER_COUNT * (sizeof(DigitPose) / sizeof(float)) };

typedef union {
    DigitPose digits[FINGER_COUNT];
    float components[FINGER_COMPONENTS];
} FingerPose;

/* In the hand's frame. */
typedef struct {
    Vector points[FINGER_JOINT_COUNT + 1]; /* the joints, then the tip */
    Rotation frames[FINGER_JOINT_COUNT];
} PosedDigit;

PosedDigit digit_place(const Limb *limb, int finger, DigitPose pose);

typedef struct {
    SimdVector points[FINGER_JOINT_COUNT + 1];
    SimdRotation frames[FINGER_JOINT_COUNT];
} PosedDigits;

/* The four fingers, one in each SIMD lane; and the thumb, in every lane. */
PosedDigits fingers_place(const Limb *limb, const FingerPose *pose);
PosedDigits thumb_place(const Limb *limb, DigitPose pose);

/* The normalized local rotations of the hand's fifteen joints, in arm space. */
void fingers_rotations(const Limb *limb, const FingerPose *pose, Rotation *joints);

/* The skin's unit normal in the frame of a hand or a bone, for an aspect from PALMAR to ULNAR. */
Vector aspect_normal(Aspect aspect);

/* A point on the hand's skin and the unit normal there, in the hand's frame. */
typedef struct {
    Vector point, normal;
} Skin;

/* `contact` must name a part of the hand, a finger if that part needs one, and an aspect from
 * PALMAR to ULNAR. */
Skin fingers_skin(const Limb *limb, const FingerPose *pose, Contact contact);

/* The same, for the point inside the hand that lies under that skin. */
Skin fingers_core(const Limb *limb, const FingerPose *pose, Contact contact);

/* The row of Limb.flesh that gives the distance from that inner point to the skin. */
int fingers_skin_offset_of(Contact contact);
