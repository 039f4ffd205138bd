/* A character's pose at one instant, as a plain value, and the layers that build it.
 *
 * A frame starts from the rest pose and applies a list of layers in order. Each layer is a function
 * with a weight and a mask, and sees only the pose that the earlier layers left.
 * realizer/body/layers.c has the list.
 */
#pragma once

#include "realizer/rig/rig.h"

/* A set of a pose's parts: bit N is Joint N, and the bits above the joints are named below. */
typedef uint64_t PoseMask;

#define MASK_JOINTS(first, count) ((((PoseMask)1 << (count)) - 1) << (first))
#define MASK_JOINT(joint) MASK_JOINTS(joint, 1)
#define MASK_TRUNK MASK_JOINTS(JOINT_SPINE, 3)
#define MASK_NECK_AND_HEAD MASK_JOINTS(JOINT_NECK, 2)
#define MASK_EYES_AND_JAW MASK_JOINTS(JOINT_LEFT_EYE, 3)
#define MASK_LEGS MASK_JOINTS(JOINT_LEFT_LEG, 2 * LEG_JOINT_COUNT)
#define MASK_ARMS MASK_JOINTS(JOINT_LEFT_ARM, 2 * ARM_JOINT_COUNT)
#define MASK_ROOT ((PoseMask)1 << JOINT_COUNT)
#define MASK_STANCE (MASK_ROOT << 1) /* `hips_offset` and `legs` */
#define MASK_LOOK (MASK_ROOT << 2)
#define MASK_FACE (MASK_ROOT << 3)
#define MASK_ALL (~(PoseMask)0)

/* Yaw, pitch and roll, in radians. A positive roll lowers the left ear. */
typedef struct {
    float left, up, roll;
} LookAngles;

/* The targets of the legs' IK. Arrays are left, then right. */
typedef struct {
    Rotation pelvis;        /* turns the hips under the upper body, which keeps its orientation */
    Vector foot_offsets[2]; /* metres from the feet's rest positions, in the root's space */
    float knee_splays[2];   /* radians outward */
    float seated;           /* 0 standing, to 1 on a seat */
} LegTargets;

typedef struct {
    Transform root;               /* the character's place in its scene */
    Vector hips_offset;           /* metres from the hips' rest position, in the root's space */
    LegTargets legs;              /* read by the legs' layer */
    LookAngles look;              /* of the eyes in the head's space; read by the face's layer */
    Rotation joints[JOINT_COUNT]; /* normalized local rotations: the identity is the T-pose */
    float face[CONTROL_COUNT];    /* 0 to 1, before they are mapped to an avatar's weights */
    PoseMask written;             /* the parts that may differ from the rest pose */
} Pose;

/* The T-pose at the origin, with a neutral face. */
void pose_reset(Pose *pose);

/* Moves the parts of `pose` that are in `mask` towards `target`, by a `weight` of 0 to 1. */
void pose_blend(Pose *pose, const Pose *target, float weight, PoseMask mask);

/* Adds `weight` times `offset`, a difference from the rest pose, to the parts of `pose` that are in
 * `mask`. A rotation is added in its joint's own axes. */
void pose_add(Pose *pose, const Pose *offset, float weight, PoseMask mask);

/* Converts a finished pose to what `rig` and `face` can show. It uses up `pose`'s joints. */
void pose_export(Pose *pose, const BmlRig *rig, const FaceMap *face, BmlPose *exported);

/* ---- Layers ---- */

/* What the layers read besides the pose. The owner of the list of layers defines it. */
typedef struct LayerContext LayerContext;

/* How much of a layer applies in one frame. */
typedef struct {
    float weight; /* 0 to 1, give or take the rounding of an easing curve */
    PoseMask mask;
} LayerMix;

typedef struct {
    PoseMask writes; /* every part that its function may change */

    /* NULL stands for a weight of 1 and MASK_ALL. */
    LayerMix (*mix)(const LayerContext *context, const Pose *pose);

    /* Exactly one of these three is set.
     * `override` edits the incoming pose, and the result is blended in by the weight.
     * `additive` sets offsets from the rest pose, which are added by the weight. It reads no pose.
     * `scaled` edits the incoming pose and multiplies its own motion by the weight, which costs
     * less than a blend for a layer whose weight is often partial. */
    void (*override)(const LayerContext *context, Pose *pose);
    void (*additive)(const LayerContext *context, Pose *offset);
    void (*scaled)(const LayerContext *context, float weight, Pose *pose);
} PoseLayer;

static inline void layer_call(const PoseLayer *layer, const LayerContext *context, float weight,
                              Pose *pose) {
    assert(!!layer->override + !!layer->additive + !!layer->scaled == 1);
    if (layer->scaled) {
        layer->scaled(context, weight, pose);
    } else {
        (layer->override ? layer->override : layer->additive)(context, pose);
    }
}

/* The slow path of layer_apply: runs the layer on a second pose, and merges that into `pose`. */
void layer_blend(const PoseLayer *layer, const LayerContext *context, LayerMix mix, Pose *pose);

/* A layer at full weight and unmasked writes straight into `pose`. This is inline so that for a
 * constant layer the compiler can drop the tests. */
__attribute__((always_inline)) static inline void
layer_apply(const PoseLayer *layer, const LayerContext *context, Pose *pose) {
    LayerMix mix = layer->mix ? layer->mix(context, pose) : (LayerMix){1, MASK_ALL};
    assert(mix.weight > -0.001F && mix.weight < 1.001F);
    mix.mask &= layer->writes;
    if (mix.weight <= 0 || !mix.mask) {
        return;
    }
    bool is_whole = mix.mask == layer->writes && (mix.weight >= 1 || layer->scaled);
    bool adds_to_motion = layer->additive && (pose->written & mix.mask);
    if (is_whole && !adds_to_motion) {
        layer_call(layer, context, mix.weight, pose);
    } else {
        layer_blend(layer, context, mix, pose);
    }
    pose->written |= mix.mask;
}
