/* Bringing a model to the rig's space: its facing, its T-pose, its unit and its origin. */
#include "base/math/curves.h"
#include "realizer/rig/proportions.h"
#include "realizer/skeleton/skeleton.h"

#include <assert.h>

static const float most_stoop = DEGREES(55);
static const float axis_tolerance = DEGREES(8); /* a smaller lean is taken to be deliberate */
static const float arm_tolerance = DEGREES(12), thumb_tolerance = DEGREES(35),
                   leg_tolerance = DEGREES(20);
static const float least_elbow_bend = DEGREES(20);

static const Vector thumb_direction = {{GLM_SQRT1_2f, 0, GLM_SQRT1_2f}};

/* From one joint to another, or zero if the model lacks either. */
static Vector between(const Skeleton *skeleton, int from, int to) {
    return skeleton_has(skeleton, from) && skeleton_has(skeleton, to)
               ? subtract(skeleton_position(skeleton, to), skeleton_position(skeleton, from))
               : (Vector){0};
}

static Vector first_known(Vector first, Vector second) {
    return is_nonzero(first) ? first : second;
}

static Vector from_feet_to(const Skeleton *skeleton, int joint) {
    Vector left = between(skeleton, JOINT_LEFT_LEG + LEG_FOOT, joint);
    Vector right = between(skeleton, JOINT_RIGHT_LEG + LEG_FOOT, joint);
    return midpoint(first_known(left, right), first_known(right, left));
}

/* ---- Facing ---- */

bool skeleton_is_upright(const Skeleton *skeleton) {
    Vector legs = unit(from_feet_to(skeleton, JOINT_HIPS));
    Vector spine = unit(first_known(between(skeleton, JOINT_HIPS, JOINT_HEAD),
                                    between(skeleton, JOINT_LEFT_LEG, JOINT_LEFT_ARM + ARM_UPPER)));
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

Rotation skeleton_facing(const Skeleton *skeleton, Rotation usual) {
    Vector up =
        first_known(from_feet_to(skeleton, JOINT_HEAD), between(skeleton, JOINT_HIPS, JOINT_HEAD));
    up = is_nonzero(unit(up)) ? snapped_to_axis(unit(up)) : Y_AXIS;
    Vector left =
        first_known(between(skeleton, JOINT_RIGHT_ARM + ARM_UPPER, JOINT_LEFT_ARM + ARM_UPPER),
                    between(skeleton, JOINT_RIGHT_LEG, JOINT_LEFT_LEG));
    left = first_known(left, between(skeleton, JOINT_RIGHT_EYE, JOINT_LEFT_EYE));
    left = first_known(unit(project_on_plane(unit(left), up)), rotate(inverse(usual), X_AXIS));
    return inverse(glms_quat_normalize(rotation_from_axes(snapped_to_axis(left), up)));
}

/* ---- The T-pose ---- */

typedef struct {
    const Skeleton *skeleton;
    Side side;
    int arm; /* its first joint */
    bool has_tolerance;
} PosedLimb;

static void turn_joint(const PosedLimb *limb, int joint, Rotation turn, float tolerance) {
    if (angle_between(turn, IDENTITY_ROTATION) > (limb->has_tolerance ? tolerance : 0)) {
        scene_rotate_node(limb->skeleton->scene, limb->skeleton->nodes[joint], turn);
    }
}

/* Turns the joint so that `bone`, in world space, points along `wanted`, which is in arm space. */
static void aim(const PosedLimb *limb, int joint, Vector bone, Vector wanted, float tolerance) {
    if (is_nonzero(unit(bone))) {
        turn_joint(limb, joint, rotation_between(unit(bone), in_arm_space(wanted, limb->side)),
                   tolerance);
    }
}

/* Rolls a joint that lies along X until `pointer`, a vector that turns with it, has no Y. */
static void roll_forward(const PosedLimb *limb, int joint, Vector pointer) {
    if (skeleton_has(limb->skeleton, joint) && is_nonzero(pointer)) {
        turn_joint(limb, joint, rotation_about(X_AXIS, atan2f(pointer.y, pointer.z)),
                   2 * arm_tolerance);
    }
}

static int knuckle_of(const PosedLimb *arm, int finger) {
    return arm->arm + digit_joint(finger, 0);
}

/* From the outermost knuckle that the hand has to the one nearest the thumb. */
static Vector across_knuckles(const PosedLimb *arm) {
    Vector line = {0};
    for (int finger = LITTLE_FINGER; finger > INDEX_FINGER; finger--) {
        line = first_known(
            line, between(arm->skeleton, knuckle_of(arm, finger), knuckle_of(arm, INDEX_FINGER)));
    }
    return line;
}

static Vector along_hand(const PosedLimb *arm) {
    int hand = arm->arm + ARM_HAND;
    return first_known(between(arm->skeleton, hand, knuckle_of(arm, MIDDLE_FINGER)),
                       between(arm->skeleton, hand, knuckle_of(arm, INDEX_FINGER)));
}

/* A last bone points at the node that marks its end. With none, it is taken to be straight. */
static Vector digit_bone(const PosedLimb *arm, int digit, int bone) {
    const Skeleton *skeleton = arm->skeleton;
    int joint = arm->arm + digit_joint(digit, bone);
    if (bone + 1 < FINGER_JOINT_COUNT) {
        return between(skeleton, joint, joint + 1);
    }
    int end = skeleton_has(skeleton, joint)
                  ? scene_first_child(skeleton->scene, skeleton->nodes[joint])
                  : NONE;
    Vector last = end == NONE ? (Vector){0}
                              : subtract(scene_position(skeleton->scene, end),
                                         skeleton_position(skeleton, joint));
    bool carries_on = dot(unit(last), unit(between(skeleton, joint - 1, joint))) > 0.5F;
    return carries_on ? last : (Vector){0};
}

/* A bent elbow shows which way its hinge lies. A straight one is taken not to be twisted. */
static void straighten_arm(const PosedLimb *arm) {
    const Skeleton *skeleton = arm->skeleton;
    int upper = arm->arm + ARM_UPPER;
    int lower = arm->arm + ARM_LOWER;
    int hand = arm->arm + ARM_HAND;
    aim(arm, upper, between(skeleton, upper, lower), X_AXIS, arm_tolerance);
    Vector forearm = unit(between(skeleton, lower, hand));
    if (magnitude(project_on_plane(forearm, X_AXIS)) > sinf(least_elbow_bend)) {
        roll_forward(arm, upper, forearm);
    }
    aim(arm, lower, between(skeleton, lower, hand), X_AXIS, arm_tolerance);
    aim(arm, hand, along_hand(arm), X_AXIS, arm_tolerance);
    roll_forward(arm, lower, across_knuckles(arm));
    for (int digit = 0; digit < FINGER_COUNT; digit++) {
        for (int bone = 0; bone < FINGER_JOINT_COUNT; bone++) {
            aim(arm, arm->arm + digit_joint(digit, bone), digit_bone(arm, digit, bone),
                digit == THUMB ? thumb_direction : X_AXIS,
                digit == THUMB ? thumb_tolerance : arm_tolerance);
        }
    }
}

void skeleton_set_t_pose(const Skeleton *skeleton, bool has_tolerance) {
    for (Side side = SIDE_LEFT; side <= SIDE_RIGHT; side++) {
        straighten_arm(&(PosedLimb){skeleton, side, first_arm_joint(side), has_tolerance});
        /* Legs keep their rest pose, unless it is far from standing. */
        PosedLimb leg = {skeleton, side, .has_tolerance = true};
        for (int bone = LEG_UPPER; bone < LEG_FOOT; bone++) {
            int joint = first_leg_joint(side) + bone;
            aim(&leg, joint, between(skeleton, joint, joint + 1), scale(Y_AXIS, -1), leg_tolerance);
        }
    }
}

/* ---- Units and origin ---- */

/* Relative to an ordinary adult. glTF's unit is the metre, so a size between these is believed. */
static const float smallest_body = 0.25F, largest_body = 2.5F, most_decades = 4;

/* A power of ten that gives a size outside these probably means inches or feet. */
static const float smallest_guess = 0.7F, largest_guess = 1.35F;

static const float ordinary_height_metres = 1.72F;

/* In metres, for a body of ordinary size. An origin that is this near is kept. */
static const Vector origin_tolerance = {{0.01F, 0.04F, 0.15F}};
static const float highest_heel = 0.15F;

float skeleton_size(const Skeleton *skeleton) {
    static const int measures[][2] = {
        {JOINT_LEFT_LEG + LEG_FOOT, JOINT_HEAD},
        {JOINT_LEFT_ARM + ARM_HAND, JOINT_RIGHT_ARM + ARM_HAND},
        {JOINT_HIPS, JOINT_HEAD},
        {JOINT_LEFT_ARM + ARM_UPPER, JOINT_LEFT_ARM + ARM_LOWER},
        {JOINT_RIGHT_ARM + ARM_UPPER, JOINT_RIGHT_ARM + ARM_LOWER},
        {JOINT_LEFT_EYE, JOINT_RIGHT_EYE},
    };
    for (size_t i = 0; i < COUNT_OF(measures); i++) {
        int from = measures[i][0];
        int to = measures[i][1];
        float length = magnitude(between(skeleton, from, to));
        if (length > TINY) {
            return length / magnitude(subtract(default_joint(from), default_joint(to)));
        }
    }
    return 0;
}

/* Where the ground between the feet would be, in the model's units. */
static Vector ground_of(const Skeleton *skeleton, Box bounds, bool is_whole_body, float size) {
    int feet[] = {JOINT_LEFT_LEG + LEG_FOOT, JOINT_RIGHT_LEG + LEG_FOOT};
    if (skeleton_has(skeleton, feet[0]) && skeleton_has(skeleton, feet[1])) {
        Vector ankles =
            midpoint(skeleton_position(skeleton, feet[0]), skeleton_position(skeleton, feet[1]));
        Vector ground =
            add_scaled(ankles, midpoint(default_joint(feet[0]), default_joint(feet[1])), -size);
        ground.y = fabsf(bounds.low.y - ground.y) < highest_heel * size ? bounds.low.y : ground.y;
        return ground;
    }
    for (int joint = 0; joint < JOINT_COUNT; joint++) {
        if (skeleton_has(skeleton, joint)) {
            return add_scaled(skeleton_position(skeleton, joint), default_joint(joint), -size);
        }
    }
    Vector centre = box_is_empty(bounds) ? (Vector){0} : midpoint(bounds.low, bounds.high);
    return is_whole_body ? VECTOR(centre.x, bounds.low.y, centre.z)
                         : add_scaled(centre, Y_AXIS, -size * default_joint(JOINT_LEFT_EYE).y);
}

static float guess_factor(float size, Report *report) {
    if (size >= smallest_body && size <= largest_body) {
        return 1;
    }
    float factor = powf(10, -clamp(roundf(log10f(size)), -most_decades, most_decades));
    if (size * factor < smallest_guess || size * factor > largest_guess) {
        report_add(
            report, NULL,
            "its unit is not the metre, and the guess of %g m makes it about %.2f m tall; if "
            "that is wrong, give \"scale\" in --overrides, such as 0.0254 for inches",
            (double)factor, (double)(size * factor * ordinary_height_metres));
    }
    return factor;
}

ModelScale skeleton_find_scale(const Skeleton *skeleton, float factor, Box bounds,
                               bool is_whole_body) {
    assert(factor >= 0);
    float size = skeleton_size(skeleton);
    if (size == 0) {
        float height = bounds.high.y - bounds.low.y;
        float ordinary = is_whole_body ? ordinary_height_metres : DEFAULT_HEAD_METRES;
        size = height > TINY ? height / ordinary : 1;
    }
    factor = factor == 0 ? guess_factor(size, skeleton->scene->gltf->report) : factor;
    Vector ground = ground_of(skeleton, bounds, is_whole_body, size);
    ModelScale result = {factor, scale(ground, -factor), size * factor};
    for (int axis = 0; axis < 3; axis++) {
        bool is_near = fabsf(result.shift.raw[axis]) < origin_tolerance.raw[axis] * result.size;
        result.shift.raw[axis] = is_near ? 0 : result.shift.raw[axis];
    }
    return result;
}
