/* One arm's measurements, in the form that the solvers want.
 *
 * Arm space is the chest's T-pose space, mirrored for a right arm, so all arm code sees a left
 * one: +X is outward. Each bone has a frame whose X runs along it. In the hand's frame, the wrist
 * is the origin, Y is the back of the hand and Z the thumb's side. A digit's frame is the same
 * idea: it curls about -Z, towards its pad at -Y.
 */
#pragma once

#include "base/math/simd_geometry.h"
#include "realizer/rig/joints.h"

enum { THUMB, INDEX_FINGER, MIDDLE_FINGER, RING_FINGER, LITTLE_FINGER };

static inline Vector in_arm_space(Vector vector, Side side) {
    return side == SIDE_LEFT ? vector : mirrored(vector);
}

typedef struct {
    Vector base;                      /* in the hand's frame */
    Rotation frame;                   /* in the hand's frame, in the T-pose */
    Vector bones[FINGER_JOINT_COUNT]; /* in the digit's frame; the last ends at the tip */
} Digit;

/* Four digits, one in each slot. */
typedef struct {
    SimdVector base;
    SimdRotation frame;
    SimdVector bones[FINGER_JOINT_COUNT];
    SimdRotation arm_frame; /* `frame`, in arm space */
    SimdVector hinge;       /* what it curls about, in arm space */
} SimdDigit;

/* The parts of a hand that have a thickness: each digit's bones in turn, and then these. */
enum { FLESH_PALM = FINGER_COUNT * FINGER_JOINT_COUNT, FLESH_WRIST, FLESH_THUMB_BALL, FLESH_COUNT };

typedef struct {
    Vector clavicle, shoulder; /* the collarbone's two ends */
    float upper_length, lower_length, length;
    Rotation upper_frame, lower_frame, hand_frame; /* in the T-pose */
    Digit digits[FINGER_COUNT];
    SimdDigit fingers, thumb; /* the same again: the four fingers, and the thumb in every slot */
    float finger_radius;
    float flesh[FLESH_COUNT][ASPECT_ULNAR + 1]; /* from the bone to the skin, by Aspect */

    Vector rest; /* of the wrist */
} Limb;

/* T-pose positions in arm space. */
typedef struct {
    Vector joints[ARM_JOINT_COUNT];
    Vector fingertips[FINGER_COUNT];
    float finger_radius;
} LimbPoints;

/* Fills in what follows from the bones: everything down to `flesh`. */
Limb limb_measure(const LimbPoints *points);
