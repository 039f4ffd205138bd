#include "realizer/head/head.h"

/* A joint moves freely up to `easy`, and then stiffens towards `limit`. */
typedef struct {
    LookAngles easy, limit;
} JointRange;

#define ANGLES(left, up, roll)                                                                     \
    { DEGREES(left), DEGREES(up), DEGREES(roll) }

static const JointRange neck_range = {ANGLES(40, 33, 15), ANGLES(55, 42, 25)};
static const JointRange head_range = {ANGLES(55, 35, 25), ANGLES(70, 48, 35)};
static const JointRange eye_range = {ANGLES(36, 26, 0), ANGLES(46, 35, 1)};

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

void head_solve(const Head *head, LookAngles inherited, BmlTime time, Rotation *joints) {
    LookAngles neck = gaze_sample(&head->gaze, AIM_NECK, time);
    LookAngles skull = gaze_sample(&head->gaze, AIM_HEAD, time);
    neck = (LookAngles){neck.left - inherited.left, neck.up - inherited.up / 2, neck.roll};
    skull = (LookAngles){skull.left - inherited.left, skull.up - inherited.up, skull.roll};
    nods_sample(&head->nods, time, &neck, &skull);
    neck = limited(&neck_range, neck);
    skull = (LookAngles){skull.left - neck.left, skull.up - neck.up, skull.roll - neck.roll};
    joints[JOINT_NECK] = rotation_of(neck);
    joints[JOINT_HEAD] = rotation_of(limited(&head_range, skull));
}

Transform head_transform(const BmlRig *rig, const Rotation *joints) {
    Vector neck = rig_pivot(rig, JOINT_NECK);
    Vector head = rig->anatomy.joints[JOINT_HEAD];
    Rotation turn = compose(joints[JOINT_NECK], joints[JOINT_HEAD]);
    Vector posed_head = add(neck, rotate(joints[JOINT_NECK], subtract(head, neck)));
    return (Transform){turn, subtract(posed_head, rotate(turn, head))};
}

LookAngles head_look(const Head *head, Rotation chest, Rotation turn, BmlTime time) {
    Vector target = rotate(rotation_of(gaze_sample(&head->gaze, AIM_EYES, time)), Z_AXIS);
    target = rotation_is_identity(chest) ? target : rotate(inverse(chest), target);
    return limited(&eye_range, angles_of(rotate(inverse(turn), target)));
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
    Vector lever = subtract(eyes, joints[JOINT_HEAD]);
    LookAngles turn = angles_between(add(joints[JOINT_HEAD], VECTOR(0, lever.y, 0)), point);
    Vector turned_eyes =
        add(joints[JOINT_HEAD], rotate(rotation_of(limited(&head_range, turn)), lever));
    return (TargetAngles){target, angles_between(eyes, point), angles_between(turned_eyes, point)};
}

void head_turn_eyes(const GazeRange ranges[LOOK_COUNT], LookAngles look, Rotation *joints) {
    float up = gaze_range_map(ranges[look.up > 0 ? LOOK_UP : LOOK_DOWN], look.up);
    float left_yaw = gaze_range_map(ranges[look.left > 0 ? LOOK_OUT : LOOK_IN], look.left);
    float right_yaw = gaze_range_map(ranges[look.left > 0 ? LOOK_IN : LOOK_OUT], look.left);
    joints[JOINT_LEFT_EYE] = rotation_of((LookAngles){.left = left_yaw, .up = up});
    joints[JOINT_RIGHT_EYE] = right_yaw == left_yaw
                                  ? joints[JOINT_LEFT_EYE]
                                  : rotation_of((LookAngles){.left = right_yaw, .up = up});
}
