/* Guessing which bone each node is from its name alone. */
#pragma once

#include "realizer/gltf/scene.h"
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

/* Parts of a score. Each outweighs the sum of those before it. */
enum { SCORE_LIKELIER = 1, SCORE_NO_HELPER = 2, SCORE_SKIN_JOINT = 4, SCORE_UNDER_PARENT = 8 };

typedef struct {
    BoneKind kind;
    Side side;
    int score; /* the highest wins among nodes of one kind */
} BoneGuess;

/* One for each of the file's nodes. The caller frees them. */
BoneGuess *bone_names_guess(const Scene *scene);
