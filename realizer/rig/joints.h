/* VRM 1.0's 55 humanoid joints, parents first. */
#pragma once

#include "base/memory.h"
#include "bml/language/values.h"
#include "libbml.h"

#include <assert.h>

/* Within one arm. Each digit has FINGER_JOINT_COUNT joints, and the thumb comes first. */
typedef enum {
    ARM_SHOULDER,
    ARM_UPPER,
    ARM_LOWER,
    ARM_HAND,
    ARM_DIGITS,
    ARM_JOINT_COUNT = ARM_DIGITS + FINGER_COUNT * FINGER_JOINT_COUNT,
} ArmJoint;

enum { LEG_UPPER, LEG_LOWER, LEG_FOOT, LEG_TOES, LEG_JOINT_COUNT };

typedef enum {
    JOINT_HIPS,
    JOINT_SPINE,
    JOINT_CHEST,
    JOINT_UPPER_CHEST,
    JOINT_NECK,
    JOINT_HEAD,
    JOINT_LEFT_EYE,
    JOINT_RIGHT_EYE,
    JOINT_JAW,
    JOINT_LEFT_LEG,
    JOINT_RIGHT_LEG = JOINT_LEFT_LEG + LEG_JOINT_COUNT,
    JOINT_LEFT_ARM = JOINT_RIGHT_LEG + LEG_JOINT_COUNT,
    JOINT_RIGHT_ARM = JOINT_LEFT_ARM + ARM_JOINT_COUNT,
    JOINT_COUNT = JOINT_RIGHT_ARM + ARM_JOINT_COUNT,
} Joint;

_Static_assert((int)JOINT_COUNT == (int)BML_JOINT_COUNT, "the public count is the real one");

typedef struct {
    const char *name;
    int parent; /* NONE for the hips */
} JointInfo;

extern const JointInfo joint_table[JOINT_COUNT];

/* Finds a joint by its name in any letter case. NONE for an unknown name, and for NULL. */
int joint_named(const char *name);

/* For arrays of two, left then right. */
static inline int side_index(Side side) {
    return side == SIDE_RIGHT;
}

static inline Side other_side(Side side) {
    return side == SIDE_LEFT ? SIDE_RIGHT : SIDE_LEFT;
}

static inline int first_arm_joint(Side side) {
    return side == SIDE_LEFT ? JOINT_LEFT_ARM : JOINT_RIGHT_ARM;
}

static inline int first_leg_joint(Side side) {
    return side == SIDE_LEFT ? JOINT_LEFT_LEG : JOINT_RIGHT_LEG;
}

/* The joint's ArmJoint, or NONE if it is not in an arm. */
static inline int joint_in_arm(int joint) {
    return joint < JOINT_LEFT_ARM ? NONE : (joint - JOINT_LEFT_ARM) % ARM_JOINT_COUNT;
}

/* SIDE_NONE for a joint on the centre line. */
static inline Side joint_side(int joint) {
    if (joint == JOINT_LEFT_EYE || joint == JOINT_RIGHT_EYE) {
        return joint == JOINT_LEFT_EYE ? SIDE_LEFT : SIDE_RIGHT;
    }
    if (joint < JOINT_LEFT_LEG) {
        return SIDE_NONE;
    }
    return joint < (joint < JOINT_LEFT_ARM ? JOINT_RIGHT_LEG : JOINT_RIGHT_ARM) ? SIDE_LEFT
                                                                                : SIDE_RIGHT;
}

/* The ArmJoint at the base of a digit's bone. */
static inline int digit_joint(int digit, int bone) {
    assert(digit >= 0 && digit < FINGER_COUNT && bone >= 0 && bone <= FINGER_JOINT_COUNT);
    return ARM_DIGITS + digit * FINGER_JOINT_COUNT + bone;
}
