/* Positions for all 55 joints and the ten fingertips, for a model that may have only a few. */
#include "realizer/rig/proportions.h"
#include "realizer/skeleton/skeleton.h"

static float ordinary_distance(int from, int to) {
    return magnitude(subtract(default_joint(from), default_joint(to)));
}

static Vector by_proportion(const Anatomy *anatomy, int joint, int known, float size) {
    return add_scaled(anatomy->joints[known], subtract(default_joint(joint), default_joint(known)),
                      size);
}

/* The chain's next joint that the model has, or NONE. A chain's joints are consecutive. */
static int found_child(const Skeleton *skeleton, int joint) {
    for (joint++; joint < JOINT_COUNT && joint_table[joint].parent == joint - 1; joint++) {
        if (joint_table[joint].parent == JOINT_HEAD || joint_in_arm(joint) == ARM_DIGITS) {
            break;
        }
        if (skeleton_has(skeleton, joint)) {
            return joint;
        }
    }
    return NONE;
}

/* The joint's parent must have its position already. */
static Vector place_missing(const Skeleton *skeleton, const Anatomy *anatomy, int joint,
                            float size) {
    int parent = joint_table[joint].parent;
    int child = found_child(skeleton, joint);
    if (child == NONE) {
        return parent == NONE ? scale(default_joint(joint), size)
                              : by_proportion(anatomy, joint, parent, size);
    }
    if (parent == NONE || joint_in_arm(joint) == ARM_SHOULDER) {
        return by_proportion(anatomy, joint, child, size);
    }
    float before = ordinary_distance(parent, joint);
    return glms_vec3_lerp(anatomy->joints[parent], anatomy->joints[child],
                          before / (before + ordinary_distance(joint, child)));
}

/* The nearest finger that the hand has, or NONE. */
static int neighbour_of(const Skeleton *skeleton, int arm, int finger) {
    for (int step = 1; step < FINGER_COUNT; step++) {
        for (int other = finger - step; other <= finger + step; other += 2 * step) {
            if (other > THUMB && other < FINGER_COUNT &&
                skeleton_has(skeleton, arm + digit_joint(other, 0))) {
                return other;
            }
        }
    }
    return NONE;
}

/* Hands vary more than bodies, so a hand is sized by its own palm if it has one. */
static float size_of_hand(const Skeleton *skeleton, const Anatomy *anatomy, int arm) {
    int finger = neighbour_of(skeleton, arm, THUMB);
    int from = arm + (finger == NONE ? ARM_LOWER : ARM_HAND);
    int to = arm + (finger == NONE ? ARM_HAND : digit_joint(finger, 0));
    return magnitude(subtract(anatomy->joints[to], anatomy->joints[from])) /
           ordinary_distance(from, to);
}

/* Cartoon hands lack a finger or two. The missing ones lie beside those that are there. */
static void complete_digit(const Skeleton *skeleton, Anatomy *anatomy, Side side, int digit,
                           float size) {
    int arm = first_arm_joint(side);
    int neighbour = digit == THUMB ? NONE : neighbour_of(skeleton, arm, digit);
    for (int bone = 0; bone < FINGER_JOINT_COUNT; bone++) {
        int joint = arm + digit_joint(digit, bone);
        if (!skeleton_has(skeleton, joint)) {
            anatomy->joints[joint] =
                bone == 0 && neighbour != NONE
                    ? by_proportion(anatomy, joint, arm + digit_joint(neighbour, 0), size)
                    : place_missing(skeleton, anatomy, joint, size);
        }
    }
    int last = arm + digit_joint(digit, FINGER_JOINT_COUNT - 1);
    float tip_length = magnitude(subtract(default_fingertip(side, digit), default_joint(last)));
    anatomy->fingertips[side_index(side)][digit] = add_scaled(
        anatomy->joints[last], subtract(anatomy->joints[last], anatomy->joints[last - 1]),
        tip_length / ordinary_distance(last - 1, last));
}

void skeleton_fill_missing(const Skeleton *skeleton, float size, Anatomy *anatomy) {
    for (int joint = 0; joint < JOINT_COUNT; joint++) {
        anatomy->is_missing[joint] = !skeleton_has(skeleton, joint);
        anatomy->joints[joint] =
            anatomy->is_missing[joint] ? (Vector){0} : skeleton_position(skeleton, joint);
    }
    for (int joint = 0; joint < JOINT_COUNT; joint++) {
        if (anatomy->is_missing[joint] && joint_in_arm(joint) < ARM_DIGITS) {
            anatomy->joints[joint] = place_missing(skeleton, anatomy, joint, size);
        }
    }
    for (Side side = SIDE_LEFT; side <= SIDE_RIGHT; side++) {
        float hand_size = size_of_hand(skeleton, anatomy, first_arm_joint(side));
        anatomy->finger_radius = DEFAULT_FINGER_RADIUS_METRES * hand_size;
        for (int digit = 0; digit < FINGER_COUNT; digit++) {
            complete_digit(skeleton, anatomy, side, digit, hand_size);
        }
    }
}
