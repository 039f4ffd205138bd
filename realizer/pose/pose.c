#include "realizer/pose/pose.h"

/* Every frame runs this and pose_export, so their loops are unrolled. */
void pose_reset(Pose *pose) {
    pose->root = IDENTITY_TRANSFORM;
    pose->hips_offset = (Vector){0};
    pose->legs = (LegTargets){.pelvis = IDENTITY_ROTATION};
    pose->look = (LookAngles){0};
#pragma GCC unroll 55
    for (Joint joint = 0; joint < JOINT_COUNT; joint++) {
        simd_store(pose->joints[joint].raw, (SimdFloat){0, 0, 0, 1});
    }
#pragma GCC unroll 128
    for (int i = 0; i < CONTROL_COUNT; i++) {
        pose->face[i] = 0;
    }
    pose->written = 0;
}

/* ---- Blending ---- */

typedef struct {
    float weight;
    bool is_additive;
} BlendMode;

static float blend_number(BlendMode mode, float base, float other) {
    return base * (mode.is_additive ? 1 : 1 - mode.weight) + other * mode.weight;
}

static Vector blend_vector(BlendMode mode, Vector base, Vector other) {
    return add_scaled(scale(base, blend_number(mode, 1, 0)), other, mode.weight);
}

/* By the shorter way round. */
static Rotation blend_rotation(BlendMode mode, Rotation base, Rotation other) {
    if (mode.weight < 1) {
        other = glms_quat_nlerp(mode.is_additive ? IDENTITY_ROTATION : base, other, mode.weight);
    }
    return mode.is_additive ? compose(base, other) : other;
}

static void blend_legs(BlendMode mode, LegTargets *legs, const LegTargets *other) {
    legs->pelvis = blend_rotation(mode, legs->pelvis, other->pelvis);
    for (int side = 0; side < 2; side++) {
        legs->foot_offsets[side] =
            blend_vector(mode, legs->foot_offsets[side], other->foot_offsets[side]);
        legs->knee_splays[side] =
            blend_number(mode, legs->knee_splays[side], other->knee_splays[side]);
    }
    legs->seated = minimum(blend_number(mode, legs->seated, other->seated), 1);
}

static void blend_poses(BlendMode mode, Pose *pose, const Pose *other, PoseMask mask) {
    assert(mode.weight >= 0 && mode.weight <= 1);
    if (mask & MASK_ROOT) {
        pose->root =
            (Transform){blend_rotation(mode, pose->root.rotation, other->root.rotation),
                        blend_vector(mode, pose->root.translation, other->root.translation)};
    }
    if (mask & MASK_STANCE) {
        pose->hips_offset = blend_vector(mode, pose->hips_offset, other->hips_offset);
        blend_legs(mode, &pose->legs, &other->legs);
    }
    if (mask & MASK_LOOK) {
        pose->look = (LookAngles){blend_number(mode, pose->look.left, other->look.left),
                                  blend_number(mode, pose->look.up, other->look.up),
                                  blend_number(mode, pose->look.roll, other->look.roll)};
    }
    for (Joint joint = 0; joint < JOINT_COUNT; joint++) {
        if (mask & MASK_JOINT(joint)) {
            pose->joints[joint] = blend_rotation(mode, pose->joints[joint], other->joints[joint]);
        }
    }
    for (int i = 0; i < CONTROL_COUNT && (mask & MASK_FACE); i++) {
        pose->face[i] = minimum(blend_number(mode, pose->face[i], other->face[i]), 1);
    }
    pose->written |= mask;
}

void pose_blend(Pose *pose, const Pose *target, float weight, PoseMask mask) {
    blend_poses((BlendMode){weight, .is_additive = false}, pose, target, mask);
}

void pose_add(Pose *pose, const Pose *offset, float weight, PoseMask mask) {
    blend_poses((BlendMode){weight, .is_additive = true}, pose, offset, mask);
}

void layer_blend(const PoseLayer *layer, const LayerContext *context, LayerMix mix, Pose *pose) {
    Pose result;
    float weight = layer->scaled ? 1 : minimum(mix.weight, 1);
    if (layer->additive) {
        pose_reset(&result);
        layer_call(layer, context, mix.weight, &result);
        pose_add(pose, &result, weight, mix.mask);
    } else {
        result = *pose;
        layer_call(layer, context, mix.weight, &result);
        pose_blend(pose, &result, weight, mix.mask);
    }
}

/* ---- Output ---- */

void pose_export(Pose *pose, const BmlRig *rig, const FaceMap *face, BmlPose *exported) {
    face_map_apply(face, pose->face, exported->weights);
    rig_fold_missing_joints(rig, pose->joints);
    /* q and -q are one rotation. Clients that interpolate naively need w to keep one sign. */
#pragma GCC unroll 55
    for (Joint joint = 0; joint < JOINT_COUNT; joint++) {
        SimdFloat rotation = simd_load(pose->joints[joint].raw);
        assert(fabsf(simd_sum(rotation * rotation) - 1) < 0.01F);
        simd_store(exported->joints[joint], simd_flip_sign(rotation, simd_splat(rotation[3])));
    }
}
