/* The pose of the five digits, its forward kinematics, and the hand's skin and collision spheres.
 * Units are metres and radians. */
#pragma once

#include "base/math/aabb.h"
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

/* The row of Limb.skin_offset that gives the distance from that inner point to the skin. */
int fingers_skin_offset_of(Contact contact);

/* ---- Spheres that keep a hand out of the body and out of the other hand ---- */

/* Rows of four spheres. The spare lane of the palm's row and the thumb's has a radius of 0. */
typedef enum {
    ROW_PALM, /* the wrist comes first */
    ROW_KNUCKLES,
    ROW_FINGERS, /* one row for each bone */
    ROW_THUMB = ROW_FINGERS + FINGER_JOINT_COUNT,
    HAND_ROWS,
} HandRow;

typedef struct {
    Aabb aabb;
    Spheres rows[HAND_ROWS];
} HandSpheres;

/* Fits the spheres in the hand's frame, in metres. They are a little inside the skin, so that skin
 * can touch skin. */
void hand_spheres_fit(HandSpheres *hand_spheres, const Limb *limb, const FingerPose *fingers);

float wrist_sphere_radius(const Limb *limb);

void hand_spheres_transform(const HandSpheres *hand_spheres, const Affine *basis,
                            Spheres placed[HAND_ROWS]);
