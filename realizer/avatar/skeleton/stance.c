#include "realizer/avatar/skeleton/stance.h"

#include "base/math/curves.h"
#include "realizer/rig/limb.h"

static const float most_stoop = DEGREES(55);
static const float axis_tolerance = DEGREES(8); /* a body that leans less is meant to */
static const float near_miss = DEGREES(12), thumb_near_miss = DEGREES(35),
                   leg_near_miss = DEGREES(20);
static const float telling_elbow_bend = DEGREES(20);

static const Vector thumb_direction = {{GLM_SQRT1_2f, 0, GLM_SQRT1_2f}};

/* From one joint to another, or zero if the model lacks either. */
static Vector span(const Skeleton *skeleton, int from, int to) {
    return skeleton_has(skeleton, from) && skeleton_has(skeleton, to)
               ? subtract(skeleton_position(skeleton, to), skeleton_position(skeleton, from))
               : (Vector){0};
}

static Vector first_known(Vector first, Vector second) {
    return is_nonzero(first) ? first : second;
}

static Vector from_feet_to(const Skeleton *skeleton, int joint) {
    Vector left = span(skeleton, JOINT_LEFT_LEG + LEG_FOOT, joint);
    Vector right = span(skeleton, JOINT_RIGHT_LEG + LEG_FOOT, joint);
    return midpoint(first_known(left, right), first_known(right, left));
}

/* ---- Facing ---- */

bool stance_is_upright(const Skeleton *skeleton) {
    Vector legs = unit(from_feet_to(skeleton, JOINT_HIPS));
    Vector spine = unit(span(skeleton, JOINT_HIPS, JOINT_HEAD));
    return !is_nonzero(legs) || !is_nonzero(spine) || dot(legs, spine) > cosf(most_stoop);
}

static Vector snapped_to_axis(Vector direction) {
    for (int axis = 0; axis < 3; axis++) {
        if (fabsf(direction.raw[axis]) > cosf(axis_tolerance)) {
            Vector snapped = {0};
            snapped.raw[axis] = copysignf(1, direction.raw[axis]);
            return snapped;
        }
    }
    return direction;
}

Rotation stance_facing(const Skeleton *skeleton, Rotation usual) {
    Vector up =
        first_known(from_feet_to(skeleton, JOINT_HEAD), span(skeleton, JOINT_HIPS, JOINT_HEAD));
    up = is_nonzero(unit(up)) ? snapped_to_axis(unit(up)) : Y_AXIS;
    Vector left =
        first_known(span(skeleton, JOINT_RIGHT_ARM + ARM_UPPER, JOINT_LEFT_ARM + ARM_UPPER),
                    span(skeleton, JOINT_RIGHT_LEG, JOINT_LEFT_LEG));
    left = first_known(left, span(skeleton, JOINT_RIGHT_EYE, JOINT_LEFT_EYE));
    left = first_known(unit(across(unit(left), up)), rotate(inverse(usual), X_AXIS));
    return inverse(glms_quat_normalize(frame_of(snapped_to_axis(left), up)));
}

/* ---- The T-pose ---- */

typedef struct {
    const Skeleton *skeleton;
    Side side;
    int arm; /* its first joint */
    bool keeps_near_misses;
} Straightener;

static void turn_joint(const Straightener *limb, int joint, Rotation turn, float tolerance) {
    if (angle_between(turn, IDENTITY_ROTATION) > (limb->keeps_near_misses ? tolerance : 0)) {
        scene_turn_node(limb->skeleton->scene, limb->skeleton->nodes[joint], turn);
    }
}

/* `bone` is where the joint points now, and `wanted` is in arm space. */
static void aim(const Straightener *limb, int joint, Vector bone, Vector wanted, float tolerance) {
    if (is_nonzero(unit(bone))) {
        turn_joint(limb, joint, swing(unit(bone), in_arm_space(wanted, limb->side)), tolerance);
    }
}

/* Rolls a joint that lies along X until `pointer`, which it carries, leans forward. */
static void roll_forward(const Straightener *limb, int joint, Vector pointer) {
    if (skeleton_has(limb->skeleton, joint) && is_nonzero(pointer)) {
        turn_joint(limb, joint, about(X_AXIS, atan2f(pointer.y, pointer.z)), 2 * near_miss);
    }
}

static int knuckle_of(const Straightener *arm, int finger) {
    return arm->arm + digit_joint(finger, 0);
}

/* From the outermost knuckle that the hand has to the one nearest the thumb. */
static Vector across_knuckles(const Straightener *arm) {
    Vector line = {0};
    for (int finger = LITTLE_FINGER; finger > INDEX_FINGER; finger--) {
        line = first_known(
            line, span(arm->skeleton, knuckle_of(arm, finger), knuckle_of(arm, INDEX_FINGER)));
    }
    return line;
}

static Vector along_hand(const Straightener *arm) {
    int hand = arm->arm + ARM_HAND;
    return first_known(span(arm->skeleton, hand, knuckle_of(arm, MIDDLE_FINGER)),
                       span(arm->skeleton, hand, knuckle_of(arm, INDEX_FINGER)));
}

/* A last bone points at the node that marks its end. With none, it is taken to be straight. */
static Vector digit_bone(const Straightener *arm, int digit, int bone) {
    const Skeleton *skeleton = arm->skeleton;
    int joint = arm->arm + digit_joint(digit, bone);
    if (bone + 1 < FINGER_JOINT_COUNT) {
        return span(skeleton, joint, joint + 1);
    }
    int end = skeleton_has(skeleton, joint)
                  ? scene_first_child(skeleton->scene, skeleton->nodes[joint])
                  : NONE;
    Vector last = end == NONE ? (Vector){0}
                              : subtract(scene_position(skeleton->scene, end),
                                         skeleton_position(skeleton, joint));
    bool carries_on = dot(unit(last), unit(span(skeleton, joint - 1, joint))) > 0.5F;
    return carries_on ? last : (Vector){0};
}

/* A bent elbow shows which way its hinge lies. A straight one is taken not to be twisted. */
static void straighten_arm(const Straightener *arm) {
    const Skeleton *skeleton = arm->skeleton;
    int upper = arm->arm + ARM_UPPER;
    int lower = arm->arm + ARM_LOWER;
    int hand = arm->arm + ARM_HAND;
    aim(arm, upper, span(skeleton, upper, lower), X_AXIS, near_miss);
    Vector forearm = unit(span(skeleton, lower, hand));
    if (magnitude(across(forearm, X_AXIS)) > sinf(telling_elbow_bend)) {
        roll_forward(arm, upper, forearm);
    }
    aim(arm, lower, span(skeleton, lower, hand), X_AXIS, near_miss);
    aim(arm, hand, along_hand(arm), X_AXIS, near_miss);
    roll_forward(arm, lower, across_knuckles(arm));
    for (int digit = 0; digit < FINGER_COUNT; digit++) {
        for (int bone = 0; bone < FINGER_JOINT_COUNT; bone++) {
            aim(arm, arm->arm + digit_joint(digit, bone), digit_bone(arm, digit, bone),
                digit == THUMB ? thumb_direction : X_AXIS,
                digit == THUMB ? thumb_near_miss : near_miss);
        }
    }
}

/* Legs stay as the artist stood them, unless they are far from standing at all. */
static void straighten_leg(const Skeleton *skeleton, Side side) {
    Straightener leg = {skeleton, side, .keeps_near_misses = true};
    for (int bone = LEG_UPPER; bone < LEG_FOOT; bone++) {
        int joint = first_leg_joint(side) + bone;
        aim(&leg, joint, span(skeleton, joint, joint + 1), scale(Y_AXIS, -1), leg_near_miss);
    }
}

void stance_straighten(const Skeleton *skeleton, bool keeps_near_misses) {
    for (Side side = SIDE_LEFT; side <= SIDE_RIGHT; side++) {
        straighten_arm(&(Straightener){skeleton, side, first_arm_joint(side), keeps_near_misses});
        straighten_leg(skeleton, side);
    }
}
