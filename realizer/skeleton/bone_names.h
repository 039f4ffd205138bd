/* What the names of a model's nodes say about which bones they are. */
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

typedef struct {
    BoneKind kind;
    Side side;
    bool has_words;    /* unlike "Bone.001" */
    bool is_vague;     /* riggers use the word for several bones, as they do "arm" and "hip" */
    bool is_control;   /* of an animator's control or a corrective bone */
    bool is_accessory; /* of hair, clothes, a part of the face, a twist bone, or the marker of a
                          chain's end */
    bool is_repeat;    /* the nearest named bone above it is of the same kind */
    bool is_repeated;  /* a bone under it is such a repeat */
} BoneLabel;

/* One for each of the file's nodes. The document owns them. */
BoneLabel *bone_labels(const Scene *scene);

/* The kind of name that the joint would have. */
BoneKind bone_kind_of_joint(int joint);

/* Whether both are of the trunk, both of a leg, or both of an arm. */
bool bone_kinds_share_a_part(BoneKind first, BoneKind second);
