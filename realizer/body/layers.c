#include "realizer/body/layers.h"

/* ---- The stance, the trunk and the head ---- */

static LayerMix mix_stance(const LayerContext *context, const Pose *pose) {
    (void)pose;
    return (LayerMix){spine_moves_hips(&context->body->spine, context->time) ? 1 : 0, MASK_ALL};
}

static void place_hips(const LayerContext *context, Pose *offset) {
    spine_place_hips(&context->body->spine, context->time, offset);
}

static void bend_trunk(const LayerContext *context, Pose *offset) {
    memcpy(&offset->joints[JOINT_SPINE], &context->spine->joints[JOINT_SPINE],
           TRUNK_JOINTS * sizeof(Rotation));
}

static void turn_head(const LayerContext *context, Pose *offset) {
    offset->joints[JOINT_NECK] = context->spine->joints[JOINT_NECK];
    offset->joints[JOINT_HEAD] = context->spine->joints[JOINT_HEAD];
}

/* ---- The eyes and the arms ---- */

/* The trunk and the head as `pose` has them. Unless another layer has turned them, that is the
 * spine's own pose, which is already worked out. The caches of the look and the arms hold only for
 * the spine's cached pose, so they are bypassed whenever this returns `scratch`. */
static const SpinePose *incoming_spine(const LayerContext *context, const Pose *pose,
                                       SpinePose *scratch) {
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): a copy has the same bits
    if (memcmp(pose->joints, context->spine->joints, sizeof context->spine->joints) == 0) {
        return context->spine;
    }
    spine_measure(context->body->rig, pose->joints, scratch);
    return scratch;
}

static void aim_eyes(const LayerContext *context, Pose *pose) {
    SpinePose scratch;
    pose->look =
        spine_look(&context->body->spine, incoming_spine(context, pose, &scratch), context->time);
}

static void solve_arms(const LayerContext *context, Pose *pose) {
    const Body *body = context->body;
    SpinePose scratch;
    Trajectories trajectories = arms_trajectories(&body->arms, &body->spine);
    trajectories.posed_spine = incoming_spine(context, pose, &scratch);
    arms_sample(&trajectories, &body->arm_cache, context->time, pose->joints);
}

/* ---- Secondary motion ---- */

static LayerMix mix_secondary(const LayerContext *context, const Pose *pose) {
    (void)pose;
    return (LayerMix){context->time < context->body->secondary.settles ? 1 : 0, MASK_ALL};
}

static void add_secondary(const LayerContext *context, Pose *pose) {
    secondary_apply(&context->body->secondary, context->time, pose);
}

static void add_secondary_hips(const LayerContext *context, Pose *pose) {
    secondary_move_hips(&context->body->secondary, context->body->rig, context->time, pose);
}

/* ---- Idle motion ---- */

static LayerMix mix_life(const LayerContext *context, const Pose *pose) {
    (void)pose;
    return (LayerMix){life_amount(&context->body->life, context->time), MASK_ALL};
}

static void add_life(const LayerContext *context, float weight, Pose *pose) {
    life_apply(&context->body->life, weight, context->time, pose);
}

static void shift_weight(const LayerContext *context, float weight, Pose *pose) {
    life_shift_weight(&context->body->life, context->body->rig, weight, context->time, pose);
}

/* ---- The legs and the face ---- */

/* While no layer has moved the hips or the feet, there is nothing to solve. */
static LayerMix mix_legs(const LayerContext *context, const Pose *pose) {
    (void)context;
    return (LayerMix){pose->written & (MASK_STANCE | MASK_JOINT(JOINT_HIPS)) ? 1 : 0, MASK_ALL};
}

static void solve_legs(const LayerContext *context, Pose *pose) {
    legs_solve(context->body->rig, pose);
}

/* The expression is combined with the face that earlier layers left. Speech, the look and blinks
 * then work on the result. */
static void pose_face(const LayerContext *context, Pose *pose) {
    const Body *body = context->body;
    const FaceMap *face = context->face;
    float expression[CONTROL_COUNT] = {0};
    expression_sample(&body->expression, face, context->time, expression);
#pragma GCC unroll 32
    for (int i = 0; i < CONTROL_COUNT; i++) {
        pose->face[i] = expression[i] + (1 - expression[i]) * pose->face[i];
    }
    mouth_apply(&body->mouth, face->uses_visemes, context->time, pose->face);
    float vergence = gaze_vergence(&body->spine.gaze, context->time);
    eyes_apply(&body->blinks, context->time, mouth_talking(&body->mouth), pose->look.left,
               pose->look.up, vergence, pose->face);

    float jaw = face->jaw_radians != 0 ? face_map_jaw_radians(face, pose->face) : 0;
    pose->joints[JOINT_JAW] = jaw != 0 ? rotation_about(X_AXIS, jaw) : IDENTITY_ROTATION;
    if (face->turns_eyes) {
        head_turn_eyes(face->eye_ranges, pose->look, vergence, pose->joints);
    }
}

/* ---- The list ---- */

#define MASK_LIFE                                                                                  \
    (MASK_TRUNK | MASK_NECK_AND_HEAD | MASK_JOINTS(JOINT_LEFT_ARM, 2) |                            \
     MASK_JOINTS(JOINT_RIGHT_ARM, 2) | MASK_LOOK | MASK_FACE)

const PoseLayer body_layers[BODY_LAYER_COUNT] = {
    [LAYER_STANCE] = {MASK_STANCE, mix_stance, .additive = place_hips},
    [LAYER_TRUNK] = {MASK_TRUNK, .additive = bend_trunk},
    [LAYER_HEAD] = {MASK_NECK_AND_HEAD, .additive = turn_head},
    [LAYER_EYES] = {MASK_LOOK, .override = aim_eyes},
    [LAYER_ARMS] = {MASK_ARMS, .override = solve_arms},
    [LAYER_SECONDARY] = {MASK_TRUNK | MASK_NECK_AND_HEAD | MASK_ARMS | MASK_LOOK, mix_secondary,
                         .override = add_secondary},
    [LAYER_SECONDARY_HIPS] = {MASK_STANCE, mix_secondary, .override = add_secondary_hips},
    [LAYER_LIFE] = {MASK_LIFE, mix_life, .scaled = add_life},
    [LAYER_WEIGHT_SHIFT] = {MASK_STANCE, mix_life, .scaled = shift_weight},
    [LAYER_LEGS] = {MASK_JOINTS(JOINT_HIPS, 2) | MASK_LEGS, mix_legs, .override = solve_legs},
    [LAYER_FACE] = {MASK_FACE | MASK_EYES_AND_JAW, .override = pose_face},
};

/* Applies the layers that write any of `parts` to the rest pose. Unrolling makes each layer a
 * constant to layer_apply. */
__attribute__((always_inline)) static inline void apply_layers(const LayerContext *context,
                                                               PoseMask parts, Pose *pose) {
    pose_reset(pose);
#pragma GCC unroll 16
    for (BodyLayer layer = 0; layer < BODY_LAYER_COUNT; layer++) {
        if (body_layers[layer].writes & parts) {
            layer_apply(&body_layers[layer], context, pose);
        }
    }
}

/* What every frame reads of the body; see trajectory_prefetch. */
static void prefetch(const Body *body, BmlTime time) {
    memory_prefetch(&body->life, sizeof body->life);
    memory_prefetch(&body->spine, offsetof(Spine, trunk));
    memory_prefetch(&body->expression, offsetof(Expression, emotion.track.terms[3]));
    memory_prefetch(&body->blinks, sizeof body->blinks);
    memory_prefetch(&body->mouth, offsetof(Mouth, residual.terms));
    Trajectories trajectories = arms_trajectories(&body->arms, &body->spine);
    ARRAY_PREFETCH(body->spine.nods);
    arms_prefetch(&trajectories, &body->arm_cache, time);
    if (time < body->secondary.settles) {
        secondary_prefetch(&body->secondary);
    }
    ARRAY_PREFETCH(body->expression.playing);
    curves_prefetch(&body->mouth.curves, time - body->mouth.start);
}

Vector body_sample(const Body *body, const FaceMap *face, BmlTime time, BmlPose *exported) {
    prefetch(body, time);
    SpinePose scratch;
    Pose pose;
    apply_layers(&(LayerContext){body, face, time, spine_at(&body->spine, time, &scratch)},
                 MASK_ALL, &pose);
    pose_export(&pose, body->rig, face, exported);
    return pose.hips_offset;
}

Vector body_hips_offset(const Body *body, BmlTime time) {
    Pose pose;
    apply_layers(&(LayerContext){body, .time = time}, MASK_STANCE, &pose);
    return pose.hips_offset;
}
