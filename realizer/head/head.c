#include "realizer/head/head.h"

/* A joint moves freely up to `easy`, and then stiffens towards `limit`. */
typedef struct {
    LookAngles easy, limit;
} Range;

#define BEARING(left, up, roll)                                                                    \
    { DEGREES(left), DEGREES(up), DEGREES(roll) }

static const Range neck_range = {BEARING(40, 33, 15), BEARING(55, 42, 25)};
static const Range head_range = {BEARING(55, 35, 25), BEARING(70, 48, 35)};
static const Range eye_range = {BEARING(36, 26, 0), BEARING(46, 35, 1)};

static LookAngles within(const Range *range, LookAngles bearing) {
    return (LookAngles){
        soft_limit(bearing.left, range->easy.left, range->limit.left),
        soft_limit(bearing.up, range->easy.up, range->limit.up),
        soft_limit(bearing.roll, range->easy.roll, range->limit.roll),
    };
}

/* A turn about Y, then X, then Z. */
static Rotation rotation_of(LookAngles bearing) {
    if (bearing.left == 0 && bearing.up == 0 && bearing.roll == 0) {
        return IDENTITY_ROTATION;
    }
    HalfAngle half = half_angle((SimdFloat){-bearing.up, bearing.left, -bearing.roll, 0});
    SimdFloat s = half.sine;
    SimdFloat c = half.cosine;
    Rotation level = {{c[1] * s[0], s[1] * c[0], -s[1] * s[0], c[1] * c[0]}};
    return compose(level, (Rotation){{0, 0, s[2], c[2]}});
}

/* Angles from the two planes, not from an axis, so that they are continuous even when the target
 * is behind the head. */
static LookAngles bearing_of(Vector direction) {
    float level = sqrtf(square(direction.x) + square(direction.z));
    float off_side = sqrtf(square(direction.y) + square(direction.z));
    SimdFloat angles = simd_atan2((SimdFloat){direction.x, direction.x, direction.y, 0},
                                  (SimdFloat){direction.z, off_side, level, 1});
    float straining = smooth_step(0.5F, 0.1F, direction.z);
    return (LookAngles){.left = mix(direction.z > 0 ? angles[0] : 0, angles[1], straining),
                        .up = angles[2]};
}

static Transform transform_of(const BmlRig *rig, Rotation neck_turn, Rotation head_turn) {
    Vector neck = rig_pivot(rig, JOINT_NECK);
    Vector head = rig->anatomy.joints[JOINT_HEAD];
    Rotation turn = compose(neck_turn, head_turn);
    Vector posed_head = add(neck, rotate(neck_turn, subtract(head, neck)));
    return (Transform){turn, subtract(posed_head, rotate(turn, head))};
}

HeadPose head_solve(const Head *moves, const BmlRig *rig, LookAngles borne, BmlTime time) {
    const Attention *attention = &moves->attention;
    LookAngles neck = attention_sample(attention, AIM_NECK, time);
    LookAngles head = attention_sample(attention, AIM_HEAD, time);
    neck = (LookAngles){neck.left - borne.left, neck.up - borne.up / 2, neck.roll};
    head = (LookAngles){head.left - borne.left, head.up - borne.up, head.roll};
    nods_sample(&moves->nods, time, &neck, &head);
    neck = within(&neck_range, neck);
    head = within(&head_range,
                  (LookAngles){head.left - neck.left, head.up - neck.up, head.roll - neck.roll});

    HeadPose pose = {.neck = rotation_of(neck), .head = rotation_of(head)};
    pose.transform = transform_of(rig, pose.neck, pose.head);
    return pose;
}

LookAngles head_look(const Head *moves, const HeadPose *pose, Vector lean, BmlTime time) {
    Vector target =
        rotate(rotation_of(attention_sample(&moves->attention, AIM_EYES, time)), Z_AXIS);
    target = is_nonzero(lean) ? rotate(inverse(rotation_from_vector(lean)), target) : target;
    return within(&eye_range, bearing_of(rotate(inverse(pose->transform.turn), target)));
}

static LookAngles bearing_between(Vector from, Vector to) {
    Vector away = subtract(to, from);
    return (LookAngles){.left = atan2f(away.x, away.z),
                        .up = atan2f(away.y, hypotf(away.x, away.z))};
}

/* A head that turns takes the eyes with it, which changes the bearing a little. */
Sight head_sight(const BmlRig *rig, Vector point, int target) {
    const Vector *joints = rig->anatomy.joints;
    Vector eyes = midpoint(joints[JOINT_LEFT_EYE], joints[JOINT_RIGHT_EYE]);
    Vector lever = subtract(eyes, joints[JOINT_HEAD]);
    LookAngles turn = bearing_between(add(joints[JOINT_HEAD], VECTOR(0, lever.y, 0)), point);
    Vector turned_eyes =
        add(joints[JOINT_HEAD], rotate(rotation_of(within(&head_range, turn)), lever));
    return (Sight){target, bearing_between(eyes, point), bearing_between(turned_eyes, point)};
}

Rotation head_eye_rotation(const GazeRange ranges[LOOK_COUNT], LookAngles look, Side side) {
    bool is_outward = (look.left > 0) == (side == SIDE_LEFT);
    return rotation_of((LookAngles){
        .left = gaze_range_map(ranges[is_outward ? LOOK_OUT : LOOK_IN], look.left),
        .up = gaze_range_map(ranges[look.up > 0 ? LOOK_UP : LOOK_DOWN], look.up),
    });
}
