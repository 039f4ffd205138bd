/* Which way a body stands and faces, from its limbs, and so which of each pair is the left. */
#include "base/math/curves.h"
#include "realizer/skeleton/bones.h"

static bool has_both(const Bones *bones, const int pair[2]) {
    return node_of(bones, pair[0]) != NONE && node_of(bones, pair[1]) != NONE;
}

static Vector middle_of(const Bones *bones, const int pair[2]) {
    return midpoint(skeleton_position(bones->skeleton, pair[0]),
                    skeleton_position(bones->skeleton, pair[1]));
}

static Vector right_to_left(const Bones *bones, const int pair[2]) {
    return bone_offset(bones, node_of(bones, pair[1]), node_of(bones, pair[0]));
}

/* A bust's trunk begins at the first bone above its arms that moves any skin. */
static Vector base_of_bust(const Bones *bones) {
    int base = node_of(bones, upper_arms[0]);
    for (int node = bones_fork(bones, base, node_of(bones, upper_arms[1])); node != NONE;
         node = bones->items[node].parent) {
        base = !bones->has_skin || bones->items[node].skin.weight > 0 ? node : base;
    }
    return bones->items[base].position;
}

/* Left and forward may yet be reversed. */
static BodyAxes axes_of(const Bones *bones) {
    const float least_trunk = 1; /* of a bust, as a share of its shoulders' width */
    Vector across = right_to_left(bones, upper_arms);
    bool has_legs = has_both(bones, thighs);
    BodyAxes axes = {middle_of(bones, upper_arms),
                     has_legs ? middle_of(bones, thighs) : base_of_bust(bones),
                     .left = unit(across)};
    Vector trunk = project_on_plane(subtract(axes.shoulders, axes.hips), axes.left);
    axes.trunk = fmaxf(magnitude(trunk), has_legs ? 0 : least_trunk * magnitude(across));
    axes.up = 2 * magnitude(trunk) > axes.trunk ? unit(trunk) : Y_AXIS;
    axes.forward = cross(axes.left, axes.up);
    return axes.trunk > 0 ? axes : (BodyAxes){0};
}

/* From -1 to 1: how plainly the foot's skin, or else its toes, lie ahead of the ankle. */
static float foot_points_forward(const Bones *bones, const BodyAxes *axes, int foot) {
    const float plain_offset = 0.08F;
    return clamp(dot(bone_onward(bones, foot), axes->forward) / (plain_offset * axes->trunk), -1,
                 1);
}

/* 1 if the names of the limbs agree with the axes' left, -1 if they do not, and 0 for no sides. */
static float names_agree(const Bones *bones, const BodyAxes *axes) {
    float sum = 0;
    for (int joint = JOINT_LEFT_LEG; joint < JOINT_COUNT; joint++) {
        if (node_of(bones, joint) != NONE) {
            const Bone *bone = &bones->items[node_of(bones, joint)];
            sum += (float)((bone->label.side == SIDE_LEFT) - (bone->label.side == SIDE_RIGHT)) *
                   place_of(axes, bone->position).x;
        }
    }
    return (float)COMPARE(sum, 0);
}

/* Two feet that plainly point one way outweigh the names, which mirroring a model leaves behind. */
static bool is_reversed(const Bones *bones, const BodyAxes *axes, Vector usual_forward) {
    const float of_a_foot = 1.5F;
    const float of_names = 2;
    const float of_the_format = 0.5F;
    float votes =
        of_names * names_agree(bones, axes) + of_the_format * dot(axes->forward, usual_forward);
    for (int side = 0; side < 2; side++) {
        int foot = node_of(bones, thighs[side] + LEG_FOOT);
        votes += foot == NONE ? 0 : of_a_foot * foot_points_forward(bones, axes, foot);
    }
    return votes < 0;
}

static void order_sides(Bones *bones, const int pair[2], Vector left) {
    if (!has_both(bones, pair) || dot(right_to_left(bones, pair), left) >= 0) {
        return;
    }
    for (int i = 0; i < LIMB_BONES; i++) {
        int was_left = node_of(bones, pair[0] + i);
        bones_assign(bones, pair[0] + i, node_of(bones, pair[1] + i));
        bones_assign(bones, pair[1] + i, was_left);
    }
}

static void swap_named_sides(Bones *bones) {
    ARRAY_FOREACH(node, bones->candidates) {
        Side *side = &bones->items[*node].label.side;
        *side = *side ? other_side(*side) : *side;
    }
}

/* Which way the limb joints that the skeleton had at the start put the left: 1, -1, or 0. */
static float given_agree(const Skeleton *given, const BodyAxes *axes) {
    float sum = 0;
    for (int joint = JOINT_LEFT_LEG; joint < JOINT_COUNT; joint++) {
        float left =
            skeleton_has(given, joint) ? place_of(axes, skeleton_position(given, joint)).x : 0;
        sum += joint_side(joint) == SIDE_LEFT ? left : -left;
    }
    return (float)COMPARE(sum, 0);
}

/* Of the bones that are above the shoulders and in neither arm. */
static float weight_above(const Bones *bones, const BodyAxes *axes) {
    float sum = 0;
    ARRAY_FOREACH(node, bones->candidates) {
        const Bone *bone = &bones->items[*node];
        sum += !bone_is_in_arm(bones, *node) && place_of(axes, bone->position).y > 0
                   ? bone->skin.weight
                   : 0;
    }
    return sum;
}

BodyAxes bones_face_forward(Bones *bones, const Skeleton *given, Vector usual_forward) {
    BodyAxes axes = has_both(bones, upper_arms) ? axes_of(bones) : (BodyAxes){0};
    if (axes.trunk == 0) {
        return axes;
    }
    float by_user = given_agree(given, &axes);
    if (by_user != 0 ? by_user < 0 : is_reversed(bones, &axes, usual_forward)) {
        axes.left = scale(axes.left, -1);
        axes.forward = scale(axes.forward, -1);
    }
    bool are_names_wrong = names_agree(bones, &axes) < 0;
    if (are_names_wrong) {
        swap_named_sides(bones);
    }
    if (are_names_wrong && by_user == 0) {
        report_add(
            bones->scene->gltf->report, NULL,
            "the bones that are named left are on the right of the way that the feet point, so "
            "the sides are swapped; if that is wrong, name an arm's bone with --overrides");
    }
    order_sides(bones, upper_arms, axes.left);
    order_sides(bones, thighs, axes.left);
    axes.weight_above = weight_above(bones, &axes);
    return axes;
}
