#include "realizer/head/head.h"

/* A joint moves freely up to `easy`, and then stiffens towards `limit`. */
typedef struct {
    Bearing easy, limit;
} Range;

#define BEARING(left, up, roll)                                                                    \
    { DEGREES(left), DEGREES(up), DEGREES(roll) }

static const Range neck_range = {BEARING(40, 33, 15), BEARING(55, 42, 25)};
static const Range head_range = {BEARING(55, 35, 25), BEARING(70, 48, 35)};
static const Range eye_range = {BEARING(36, 26, 0), BEARING(46, 35, 1)};

static Bearing within(const Range *range, Bearing bearing) {
    return (Bearing){
        soft_limit(bearing.left, range->easy.left, range->limit.left),
        soft_limit(bearing.up, range->easy.up, range->limit.up),
        soft_limit(bearing.roll, range->easy.roll, range->limit.roll),
    };
}

static Rotation rotation_of(Bearing bearing) {
    return compose(compose(about(Y_AXIS, bearing.left), about(X_AXIS, -bearing.up)),
                   about(Z_AXIS, -bearing.roll));
}

/* Angles from the two planes, not from an axis, so that they are continuous even when the target
 * is behind the head. */
static Bearing bearing_of(Vector direction) {
    float level = hypotf(direction.x, direction.z);
    float sideways = direction.z > 0 ? atan2f(direction.x, direction.z) : 0;
    float straining = smooth_step(0.5F, 0.1F, direction.z);
    return (Bearing){
        .left = mix(sideways, asinf(clamp(direction.x, -1, 1)), straining),
        .up = atan2f(direction.y, level),
    };
}

HeadPose head_solve(const Head *moves, Vector lean, BmlTime time) {
    const Attention *attention = &moves->attention;
    Bearing neck = attention_sample(attention, AIM_NECK, time);
    Bearing head = attention_sample(attention, AIM_HEAD, time);
    nods_sample(&moves->nods, time, &neck, &head);
    neck = within(&neck_range, neck);
    head = within(&head_range,
                  (Bearing){head.left - neck.left, head.up - neck.up, head.roll - neck.roll});

    HeadPose pose = {.neck = rotation_of(neck), .head = rotation_of(head)};
    Vector target = rotate(rotation_of(attention_sample(attention, AIM_EYES, time)), Z_AXIS);
    target = is_nonzero(lean) ? rotate(inverse(rotation_from_vector(lean)), target) : target;
    pose.look =
        within(&eye_range, bearing_of(rotate(inverse(compose(pose.neck, pose.head)), target)));
    return pose;
}

Rotation head_eye_rotation(const GazeRange ranges[LOOK_COUNT], Bearing look, Side side) {
    bool is_outward = (look.left > 0) == (side == SIDE_LEFT);
    return rotation_of((Bearing){
        .left = gaze_range_map(ranges[is_outward ? LOOK_OUT : LOOK_IN], look.left),
        .up = gaze_range_map(ranges[look.up > 0 ? LOOK_UP : LOOK_DOWN], look.up),
    });
}

Carriage head_carriage(const BmlRig *rig, const HeadPose *pose) {
    Vector neck = rig_pivot(rig, JOINT_NECK);
    Vector head = rig->anatomy.joints[JOINT_HEAD];
    Rotation turn = compose(pose->neck, pose->head);
    Vector posed_head = add(neck, rotate(pose->neck, subtract(head, neck)));
    return (Carriage){turn, subtract(posed_head, rotate(turn, head))};
}
