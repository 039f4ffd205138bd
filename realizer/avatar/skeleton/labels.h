/* What each node's name says that it is. */
#pragma once

#include "realizer/avatar/gltf/scene.h"
#include "realizer/rig/joints.h"

typedef enum {
    BONE_NONE,
    BONE_HIPS,
    BONE_SPINE,
    BONE_NECK,
    BONE_HEAD,
    BONE_JAW,
    BONE_EYE, /* from here on they have a side */
    BONE_LEG,
    BONE_ARM = BONE_LEG + LEG_JOINT_COUNT,
    BONE_DIGIT = BONE_ARM + ARM_DIGITS,
    BONE_KIND_COUNT = BONE_DIGIT + FINGER_COUNT,
} BoneKind;

/* Each outweighs all those before it. */
enum { MERIT_LIKELIER = 1, MERIT_NO_HELPER = 2, MERIT_SKIN_JOINT = 4, MERIT_UNDER_PARENT = 8 };

typedef struct {
    BoneKind kind;
    Side side;
    int merit; /* among nodes of one kind */
} Label;

/* One for each of the file's nodes. The caller frees them. */
Label *labels_read(const Scene *scene);
