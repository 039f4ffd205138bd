#include "realizer/spine/spine.h"

void spine_init(Spine *spine, const BmlRig *rig) {
    *spine = (Spine){BML_NEVER, .rig = rig};
    gaze_init(&spine->head.gaze);
    stance_init(&spine->stance);
}

void spine_clear(Spine *spine) {
    nods_clear(&spine->head.nods);
    trunk_clear(&spine->trunk);
}

void spine_prepare(Spine *spine, BmlTime now) {
    if (spine->still_from != BML_NEVER) {
        return;
    }
    BmlTime time = later(gaze_arrival(&spine->head.gaze), nods_settle(&spine->head.nods));
    time = later(time, later(trunk_settles(&spine->trunk), now));
    time = later(time, span_end(spine->stance.track.span));
    spine_solve(spine, time, &spine->still);
    spine->still_look =
        head_look(&spine->head, spine->still.chest, spine->still.head.rotation, time);
    spine->still_moves_hips = spine_moves_hips(spine, time);
    spine->still_from = time;
}

int spine_curve_count(const Spine *spine, BmlTime now) {
    int count = 0;
    ARRAY_FOREACH(nod, spine->head.nods.playing) {
        count += fade_end(&nod->fade) > now;
    }
    ARRAY_FOREACH(move, spine->trunk.moves) {
        count += fade_end(&move->fade) > now;
    }
    return count;
}

void spine_solve(const Spine *spine, BmlTime time, SpinePose *pose) {
    const float cancelled_pitch = 0.8F; /* the share of a stance's pitch that the head cancels */
    Stance stance = stance_at(&spine->stance, time);
    Vector base = VECTOR(stance_pitch(&stance), gaze_trunk_yaw(&spine->head.gaze, time).chest, 0);
    Vector lean = trunk_lean(&spine->trunk, base, time);
    pose->leans = is_nonzero(lean);
    pose->chest = IDENTITY_ROTATION;
    for (Joint joint = JOINT_HIPS; joint < JOINT_NECK; joint++) {
        pose->joints[joint] = IDENTITY_ROTATION;
    }
    if (pose->leans) {
        pose->chest = rotation_from_vector(lean);
        pose->bend = trunk_bend(spine->rig, lean);
        for (int i = 0; i < TRUNK_JOINTS; i++) {
            pose->joints[JOINT_SPINE + i] =
                rotation_from_vector(scale(lean, pose->bend.joints[i].share));
        }
    }
    head_solve(&spine->head, (LookAngles){base.y, -base.x * cancelled_pitch, 0}, time,
               pose->joints);
    pose->head = head_transform(spine->rig, pose->joints);
}

void spine_measure(const BmlRig *rig, const Rotation *joints, SpinePose *pose) {
    *pose = (SpinePose){.chest = joints[JOINT_HIPS], .head = head_transform(rig, joints)};
    memcpy(pose->joints, joints, sizeof pose->joints);
    for (int i = 0; i < TRUNK_JOINTS; i++) {
        Rotation joint = joints[JOINT_SPINE + i];
        pose->chest = compose(pose->chest, joint);
        pose->leans |= !rotation_is_identity(joint);
        pose->bend.joints[i] = (struct JointBend){rotation_to_vector(joint), 1};
    }
}

bool spine_moves_hips(const Spine *spine, BmlTime time) {
    if (time >= spine->still_from) {
        return spine->still_moves_hips;
    }
    Stance stance = stance_at(&spine->stance, time);
    return !stance_is_rest(&stance) || gaze_trunk_yaw(&spine->head.gaze, time).hips != 0;
}

void spine_place_hips(const Spine *spine, BmlTime time, Pose *pose) {
    Stance stance = stance_at(&spine->stance, time);
    pose->hips_offset = stance_solve(&stance, spine->rig, &pose->legs);
    float yaw = gaze_trunk_yaw(&spine->head.gaze, time).hips;
    pose->legs.pelvis = rotation_about(Y_AXIS, yaw * (1 - pose->legs.seated));
}
