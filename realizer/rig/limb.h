/* One arm's measurements, in metres, in the form that the solvers use.
 *
 * Arm space is the chest's T-pose space, mirrored for a right arm. So all arm code sees a left arm,
 * and +X is outward. Each bone has a frame whose X axis runs along it. In the hand's frame, the
 * wrist is the origin, +Y is the back of the hand and +Z the thumb's side. In a digit's frame, the
 * digit curls about -Z, towards its pad at -Y. */
#pragma once

#include "base/math/simd_geometry.h"
#include "realizer/rig/joints.h"

enum { THUMB, INDEX_FINGER, MIDDLE_FINGER, RING_FINGER, LITTLE_FINGER };

/* Converts to arm space, and back again. */
static inline Vector in_arm_space(Vector vector, Side side) {
    return side == SIDE_LEFT ? vector : mirrored(vector);
}

typedef struct {
    Vector base;                      /* in the hand's frame */
    Rotation frame;                   /* in the hand's frame, in the T-pose */
    Vector bones[FINGER_JOINT_COUNT]; /* in the digit's frame; the last ends at the tip */
} Digit;

/* Four digits, one in each lane. */
typedef struct {
    SimdVector base;
    SimdRotation frame;
    SimdVector bones[FINGER_JOINT_COUNT];
    SimdRotation arm_frame; /* `frame`, in arm space */
    SimdVector hinge;       /* the axis that it curls about, in arm space */
} SimdDigit;

/* The parts of a hand that have a thickness: each digit's bones in order, and then these three. */
enum {
    SKIN_OFFSET_PALM = FINGER_COUNT * FINGER_JOINT_COUNT,
    SKIN_OFFSET_WRIST,
    SKIN_OFFSET_THUMB_BALL,
    SKIN_OFFSET_COUNT
};

typedef struct {
    Vector clavicle, shoulder; /* the collarbone's two ends */
    float upper_length, lower_length, length;
    Rotation upper_frame, lower_frame, hand_frame; /* in the T-pose */
    Digit digits[FINGER_COUNT];
    SimdDigit fingers, thumb; /* `digits` in lanes; the thumb fills all four of its own */
    float finger_radius;
    float skin_offset[SKIN_OFFSET_COUNT][ASPECT_ULNAR + 1]; /* from the bone, by Aspect */
    Vector rest; /* the wrist's position when the arm hangs at rest */
} Limb;
