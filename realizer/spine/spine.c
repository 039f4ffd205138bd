#include "realizer/spine/spine.h"

/* ---- The trunk ---- */

/* Each costs time in every frame. The warning in trunk_start names this number. */
enum { MAX_MOVES = 32 };

static const float move_angle = DEGREES(15); /* at amount 1 */
static const float easy_lean = DEGREES(30), max_lean = DEGREES(45);

/* The shortest ramp is for amounts up to 1, and grows with larger ones. */
static const BmlTime shortest_ramp = MILLISECONDS(220);

/* Most of a bend is in the lower back. */
static const float joint_shares[TRUNK_JOINTS] = {0.5F, 0.3F, 0.2F};

/* The skin blends from one joint to the next within this many arm lengths of the joint. */
static const float skin_band = 0.12F;

static const Vector axes[] = {
    [BODY_TILT_FORWARD] = {{1, 0, 0}}, [BODY_TILT_BACKWARD] = {{-1, 0, 0}},
    [BODY_TILT_LEFT] = {{0, 0, -1}},   [BODY_TILT_RIGHT] = {{0, 0, 1}},
    [BODY_ROTATE_LEFT] = {{0, 1, 0}},  [BODY_ROTATE_RIGHT] = {{0, -1, 0}},
};

const char *trunk_start(TrunkMoves *moves, const Gesture *gesture, const Schedule *schedule) {
    ARRAY_KEEP(move, *moves, fade_end(&move->fade) > schedule->sync[SYNC_START]);
    if (moves->count == MAX_MOVES) {
        return "a body movement is ignored: it is past the limit of 32 body movements that play at "
               "once";
    }
    BmlTime ramp = time_scaled(shortest_ramp, maximum(fabsf(gesture->body_amount), 1));
    ARRAY_PUSH(*moves,
               (TrunkMove){scale(axes[gesture->body_movement], move_angle * gesture->body_amount),
                           fade_of(schedule, ramp)});
    return NULL;
}

BmlTime trunk_settles(const TrunkMoves *moves) {
    BmlTime time = 0;
    ARRAY_FOREACH(move, *moves) {
        time = later(time, fade_end(&move->fade));
    }
    return time;
}

/* The lean is the rotation vector from the hips to the upper chest. This adds the movements to it,
 * and limits the sum to what a spine can do. */
static Vector trunk_lean(const TrunkMoves *moves, Vector lean, BmlTime time) {
    ARRAY_FOREACH(move, *moves) {
        lean = add_scaled(lean, move->turn, fade_at(&move->fade, time));
    }
    float angle = magnitude(lean);
    return angle > easy_lean ? scale(lean, soft_limit(angle, easy_lean, max_lean) / angle) : lean;
}

/* Shares a lean among the trunk joints that the rig has. */
static TrunkBend trunk_bend(const BmlRig *rig, Vector lean) {
    const bool *lacks = &rig->anatomy.is_missing[JOINT_SPINE];
    float total = 0;
    for (int i = 0; i < TRUNK_JOINTS; i++) {
        total += lacks[i] ? 0 : joint_shares[i];
    }
    TrunkBend bend;
    for (int i = 0; i < TRUNK_JOINTS; i++) {
        float share = lacks[i] ? 0 : joint_shares[i];
        bend.joints[i] = (struct JointBend){lean, total > 0 ? share / total : joint_shares[i]};
    }
    return bend;
}

/* Undoes the rotation of each joint that is above the point. */
Transform trunk_transform(const BmlRig *rig, const TrunkBend *bend, float height) {
    Transform transform = IDENTITY_TRANSFORM;
    float band = skin_band * rig->limbs[0].length;
    for (int i = 0; i < TRUNK_JOINTS; i++) {
        Vector pivot = rig->anatomy.joints[JOINT_SPINE + i];
        float below = smooth_step(pivot.y + band, pivot.y - band, height);
        Rotation turn =
            rotation_from_vector(scale(bend->joints[i].turn, -below * bend->joints[i].share));
        transform = (Transform){compose(turn, transform.rotation),
                                add(pivot, rotate(turn, subtract(transform.translation, pivot)))};
    }
    return transform;
}

/* ---- The neck, the head and the eyes ---- */

/* A joint moves freely up to `easy`, and then stiffens towards `limit`. */
typedef struct {
    LookAngles easy, limit;
} JointRange;

#define ANGLES(left, up, roll)                                                                     \
    { DEGREES(left), DEGREES(up), DEGREES(roll) }

static const JointRange neck_range = {ANGLES(40, 33, 15), ANGLES(55, 42, 25)};
static const JointRange head_range = {ANGLES(55, 35, 25), ANGLES(70, 48, 35)};
static const JointRange eye_range = {ANGLES(36, 26, 0), ANGLES(46, 35, 1)};

static const float most_vergence = DEGREES(20);

static LookAngles limited(const JointRange *range, LookAngles look) {
    return (LookAngles){
        soft_limit(look.left, range->easy.left, range->limit.left),
        soft_limit(look.up, range->easy.up, range->limit.up),
        soft_limit(look.roll, range->easy.roll, range->limit.roll),
    };
}

/* A turn about Y, then X, then Z. */
static Rotation rotation_of(LookAngles look) {
    if (look.left == 0 && look.up == 0 && look.roll == 0) {
        return IDENTITY_ROTATION;
    }
    HalfAngle half = half_angle((SimdFloat){-look.up, look.left, -look.roll, 0});
    SimdFloat s = half.sine;
    SimdFloat c = half.cosine;
    Rotation level = {{c[1] * s[0], s[1] * c[0], -s[1] * s[0], c[1] * c[0]}};
    return compose(level, (Rotation){{0, 0, s[2], c[2]}});
}

/* As the direction goes behind the head, the yaw blends into the angle from the YZ plane, which
 * does not jump there. */
static LookAngles angles_of(Vector direction) {
    float level = sqrtf(square(direction.x) + square(direction.z));
    float off_side = sqrtf(square(direction.y) + square(direction.z));
    SimdFloat angles = simd_atan2((SimdFloat){direction.x, direction.x, direction.y, 0},
                                  (SimdFloat){direction.z, off_side, level, 1});
    float behind = smooth_step(0.5F, 0.1F, direction.z);
    return (LookAngles){.left = mix(direction.z > 0 ? angles[0] : 0, angles[1], behind),
                        .up = angles[2]};
}

/* Sets JOINT_NECK and JOINT_HEAD in `joints`, which cancel the trunk's `inherited` rotation. */
static void head_solve(const Spine *spine, LookAngles inherited, BmlTime time, Rotation *joints) {
    LookAngles neck = gaze_sample(&spine->gaze, AIM_NECK, time);
    LookAngles skull = gaze_sample(&spine->gaze, AIM_HEAD, time);
    neck = (LookAngles){neck.left - inherited.left, neck.up - inherited.up / 2, neck.roll};
    skull = (LookAngles){skull.left - inherited.left, skull.up - inherited.up, skull.roll};
    nods_sample(&spine->nods, time, &neck, &skull);
    neck = limited(&neck_range, neck);
    skull = (LookAngles){skull.left - neck.left, skull.up - neck.up, skull.roll - neck.roll};
    joints[JOINT_NECK] = rotation_of(neck);
    joints[JOINT_HEAD] = rotation_of(limited(&head_range, skull));
}

static Transform head_transform(const BmlRig *rig, const Rotation *joints) {
    Vector neck = rig_pivot(rig, JOINT_NECK);
    Vector head = rig->anatomy.joints[JOINT_HEAD];
    Rotation turn = compose(joints[JOINT_NECK], joints[JOINT_HEAD]);
    Vector posed_head = add(neck, rotate(joints[JOINT_NECK], subtract(head, neck)));
    return (Transform){turn, subtract(posed_head, rotate(turn, head))};
}

LookAngles spine_look(const Spine *spine, const SpinePose *pose, BmlTime time) {
    if (pose == &spine->still && time >= spine->still_from) {
        return spine->still_look;
    }
    Vector target = rotate(rotation_of(gaze_sample(&spine->gaze, AIM_EYES, time)), Z_AXIS);
    target = rotation_is_identity(pose->chest) ? target : rotate(inverse(pose->chest), target);
    return limited(&eye_range, angles_of(rotate(inverse(pose->head.rotation), target)));
}

static LookAngles angles_between(Vector from, Vector to) {
    Vector away = subtract(to, from);
    return (LookAngles){.left = atan2f(away.x, away.z),
                        .up = atan2f(away.y, hypotf(away.x, away.z))};
}

/* A head that turns moves the eyes, which changes the direction to the point a little. */
TargetAngles head_target_angles(const BmlRig *rig, Vector point, int target) {
    const Vector *joints = rig->anatomy.joints;
    Vector eyes = midpoint(joints[JOINT_LEFT_EYE], joints[JOINT_RIGHT_EYE]);
    /* The character's own feet are further back than its eyes, but it does not turn round for them.
     */
    const float own_radius = 0.15F * eyes.y;
    point.z =
        hypotf(point.x, point.z) < own_radius ? maximum(point.z, eyes.z + own_radius / 4) : point.z;
    Vector lever = subtract(eyes, joints[JOINT_HEAD]);
    LookAngles turn = angles_between(add(joints[JOINT_HEAD], VECTOR(0, lever.y, 0)), point);
    Vector turned_eyes =
        add(joints[JOINT_HEAD], rotate(rotation_of(limited(&head_range, turn)), lever));
    float half_apart = fabsf(joints[JOINT_LEFT_EYE].x - eyes.x);
    float vergence = atan2f(half_apart, magnitude(subtract(point, eyes)));
    return (TargetAngles){target, angles_between(eyes, point), angles_between(turned_eyes, point),
                          minimum(vergence, most_vergence)};
}

void head_turn_eyes(const GazeRange ranges[LOOK_COUNT], LookAngles look, float vergence,
                    Rotation *joints) {
    float up = gaze_range_map(ranges[look.up > 0 ? LOOK_UP : LOOK_DOWN], look.up);
    float left_yaw = look.left - vergence;
    float right_yaw = look.left + vergence;
    left_yaw = gaze_range_map(ranges[left_yaw > 0 ? LOOK_OUT : LOOK_IN], left_yaw);
    right_yaw = gaze_range_map(ranges[right_yaw > 0 ? LOOK_IN : LOOK_OUT], right_yaw);
    joints[JOINT_LEFT_EYE] = rotation_of((LookAngles){.left = left_yaw, .up = up});
    joints[JOINT_RIGHT_EYE] = right_yaw == left_yaw
                                  ? joints[JOINT_LEFT_EYE]
                                  : rotation_of((LookAngles){.left = right_yaw, .up = up});
}

/* ---- The whole spine ---- */

static const BmlTime interrupted_nod_return = MILLISECONDS(400);
static const BmlTime interrupted_trunk_return = MILLISECONDS(600);

void spine_init(Spine *spine, const BmlRig *rig) {
    *spine = (Spine){BML_NEVER, .rig = rig};
    gaze_init(&spine->gaze);
    stance_init(&spine->stance);
}

void spine_clear(Spine *spine) {
    ARRAY_CLEAR(spine->nods);
    ARRAY_CLEAR(spine->trunk);
}

void spine_interrupt(Spine *spine, Interruption interruption) {
    gaze_interrupt(&spine->gaze, interruption);
    channel_interrupt(&spine->stance, interruption);
    ARRAY_FOREACH(nod, spine->nods) {
        fade_interrupt(&nod->fade, interruption, interrupted_nod_return);
    }
    ARRAY_FOREACH(move, spine->trunk) {
        fade_interrupt(&move->fade, interruption, interrupted_trunk_return);
    }
}

void spine_prepare(Spine *spine, BmlTime now) {
    if (spine->still_from != BML_NEVER) {
        return;
    }
    BmlTime time = later(gaze_arrival(&spine->gaze), nods_settle(&spine->nods));
    time = later(time, later(trunk_settles(&spine->trunk), now));
    time = later(time, span_end(spine->stance.track.span));
    spine_solve(spine, time, &spine->still);
    spine->still_look = spine_look(spine, &spine->still, time);
    spine->still_moves_hips = spine_moves_hips(spine, time);
    spine->still_from = time;
}

int spine_curve_count(const Spine *spine, BmlTime now) {
    int count = 0;
    ARRAY_FOREACH(nod, spine->nods) {
        count += fade_end(&nod->fade) > now;
    }
    ARRAY_FOREACH(move, spine->trunk) {
        count += fade_end(&move->fade) > now;
    }
    return count;
}

void spine_solve(const Spine *spine, BmlTime time, SpinePose *pose) {
    const float cancelled_pitch = 0.8F; /* the share of a stance's pitch that the head cancels */
    Stance stance = stance_at(&spine->stance, time);
    Vector base = VECTOR(stance_pitch(&stance), gaze_trunk_yaw(&spine->gaze, time).chest, 0);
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
    head_solve(spine, (LookAngles){base.y, -base.x * cancelled_pitch, 0}, time, pose->joints);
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
    return !stance_is_rest(&stance) || gaze_trunk_yaw(&spine->gaze, time).hips != 0;
}

void spine_place_hips(const Spine *spine, BmlTime time, Pose *pose) {
    Stance stance = stance_at(&spine->stance, time);
    pose->hips_offset = stance_solve(&stance, spine->rig, &pose->legs);
    float yaw = gaze_trunk_yaw(&spine->gaze, time).hips;
    pose->legs.pelvis = rotation_about(Y_AXIS, yaw * (1 - pose->legs.seated));
}
