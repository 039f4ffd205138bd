#include "realizer/rig/joints.h"

#include <strings.h>

// clang-format off
#define LEG(side, first) \
    {side "UpperLeg", JOINT_HIPS}, {side "LowerLeg", (first)}, {side "Foot", (first) + 1}, \
    {side "Toes", (first) + 2}

#define DIGIT(name, base, middle, first, index) \
    {name base, (first) + ARM_HAND}, \
    {name middle, (first) + ARM_DIGITS + (index) * FINGER_JOINT_COUNT}, \
    {name "Distal", (first) + ARM_DIGITS + (index) * FINGER_JOINT_COUNT + 1}

#define ARM(side, first) \
    {side "Shoulder", JOINT_UPPER_CHEST}, {side "UpperArm", (first) + ARM_SHOULDER}, \
    {side "LowerArm", (first) + ARM_UPPER}, {side "Hand", (first) + ARM_LOWER}, \
    DIGIT(side "Thumb", "Metacarpal", "Proximal", first, 0), \
    DIGIT(side "Index", "Proximal", "Intermediate", first, 1), \
    DIGIT(side "Middle", "Proximal", "Intermediate", first, 2), \
    DIGIT(side "Ring", "Proximal", "Intermediate", first, 3), \
    DIGIT(side "Little", "Proximal", "Intermediate", first, 4)

const JointInfo joint_table[JOINT_COUNT] = {
    {"hips", NONE}, {"spine", JOINT_HIPS}, {"chest", JOINT_SPINE}, {"upperChest", JOINT_CHEST},
    {"neck", JOINT_UPPER_CHEST}, {"head", JOINT_NECK},
    {"leftEye", JOINT_HEAD}, {"rightEye", JOINT_HEAD}, {"jaw", JOINT_HEAD},
    LEG("left", JOINT_LEFT_LEG), LEG("right", JOINT_RIGHT_LEG),
    ARM("left", JOINT_LEFT_ARM), ARM("right", JOINT_RIGHT_ARM),
};
// clang-format on

int joint_named(const char *name) {
    for (int joint = 0; name && joint < JOINT_COUNT; joint++) {
        if (strcasecmp(name, joint_table[joint].name) == 0) {
            return joint;
        }
    }
    return NONE;
}
