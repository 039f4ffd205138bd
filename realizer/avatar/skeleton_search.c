/* Finding the joints' nodes. The limbs come first, and give the body's axes. Each other joint is
 * then the bone whose place on that body, name and skin fit it best. */
#include "base/math/curves.h"
#include "realizer/avatar/bones.h"

/* The body's axes in world space. All are zero if it has no pair of arms. */
typedef struct {
    Vector shoulders, hips; /* midway between the upper arms, and between the thighs */
    Vector left, up, forward;
    float trunk; /* from the hips to the shoulders; the unit of the places below */
    float weight_above; /* of the skin above the shoulders */
} BodyAxes;

static int node_of(const Bones *bones, int joint) {
    return bones->skeleton->nodes[joint];
}

/* ---- Limbs ---- */

static const int upper_arms[] = {JOINT_LEFT_ARM + ARM_UPPER, JOINT_RIGHT_ARM + ARM_UPPER};
static const int thighs[] = {JOINT_LEFT_LEG, JOINT_RIGHT_LEG};

enum { LIMB_JOINTS = 3 };

/* For a limb that is short of a bone, or has no fellow. */
static void complete_by_names(Bones *bones, int first_joint) {
    int above = NONE;
    for (int joint = first_joint; joint < first_joint + LIMB_JOINTS; joint++) {
        bones_choose(bones, joint, (BoneQuery){.above = above});
        above = node_of(bones, joint) == NONE ? above : joint;
    }
}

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

/* ---- The axes ---- */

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
                     has_legs ? middle_of(bones, thighs) : base_of_bust(bones), .left = unit(across)};
    Vector trunk = project_on_plane(subtract(axes.shoulders, axes.hips), axes.left);
    axes.trunk = fmaxf(magnitude(trunk), has_legs ? 0 : least_trunk * magnitude(across));
    axes.up = 2 * magnitude(trunk) > axes.trunk ? unit(trunk) : Y_AXIS;
    axes.forward = cross(axes.left, axes.up);
    return axes.trunk > 0 ? axes : (BodyAxes){0};
}

/* To the left of the shoulders' middle, above it, and ahead of it, in trunks. */
static Vector place_of(const BodyAxes *axes, Vector point) {
    Vector offset = scale(subtract(point, axes->shoulders), 1 / axes->trunk);
    return VECTOR(dot(offset, axes->left), dot(offset, axes->up), dot(offset, axes->forward));
}

/* From -1 to 1: how plainly the foot's skin, or else its toes, lie ahead of the ankle. */
static float foot_points_forward(const Bones *bones, const BodyAxes *axes, int foot) {
    const float plain_offset = 0.08F;
    const Bone *ankle = &bones->items[foot];
    int toes = scene_first_child(bones->scene, foot);
    Vector ahead = toes == NONE ? ankle->position : bones->items[toes].position;
    ahead = ankle->branch.weight > 0 ? skin_centre(ankle->branch) : ahead;
    return clamp((place_of(axes, ahead).z - place_of(axes, ankle->position).z) / plain_offset, -1, 1);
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
    for (int i = 0; i < LIMB_JOINTS; i++) {
        int was_left = node_of(bones, pair[0] + i);
        bones_assign(bones, pair[0] + i, node_of(bones, pair[1] + i));
        bones_assign(bones, pair[1] + i, was_left);
    }
}

static void swap_named_sides(Bones *bones) {
    report_add(bones->scene->gltf->report, NULL,
               "the bones that are named left are on the right of the way that the feet point, so "
               "the sides are swapped; if that is wrong, name an arm's bone with --overrides");
    ARRAY_FOREACH(node, bones->candidates) {
        Side *side = &bones->items[*node].label.side;
        *side = *side ? other_side(*side) : *side;
    }
}

/* Which way the limb joints that the skeleton had at the start put the left: 1, -1, or 0. */
static float given_agree(const Skeleton *given, const BodyAxes *axes) {
    float sum = 0;
    for (int joint = JOINT_LEFT_LEG; joint < JOINT_COUNT; joint++) {
        float left = skeleton_has(given, joint) ? place_of(axes, skeleton_position(given, joint)).x : 0;
        sum += joint_side(joint) == SIDE_LEFT ? left : -left;
    }
    return (float)COMPARE(sum, 0);
}

static BodyAxes face_forward(Bones *bones, const Skeleton *given, Vector usual_forward) {
    BodyAxes axes = has_both(bones, upper_arms) ? axes_of(bones) : (BodyAxes){0};
    if (axes.trunk == 0) {
        return axes;
    }
    float by_user = given_agree(given, &axes);
    if (by_user != 0 ? by_user < 0 : is_reversed(bones, &axes, usual_forward)) {
        axes.left = scale(axes.left, -1);
        axes.forward = scale(axes.forward, -1);
    }
    if (by_user == 0 && names_agree(bones, &axes) < 0) {
        swap_named_sides(bones);
    }
    order_sides(bones, upper_arms, axes.left);
    order_sides(bones, thighs, axes.left);
    return axes;
}

/* ---- The other joints. Each is a Fit, with the axes as its context. ---- */

static bool carries(const Bones *bones, int node, int joint) {
    return bone_is_under(bones, node_of(bones, joint), node);
}

/* The head carries most of the skin above the shoulders, and carries it itself, unlike the neck. It
 * stands on its parent, on the body's axis, unlike the bones of the face and the hair. */
static float fit_head(const Bones *bones, const void *context, int node, int joint) {
    const float usual_height = 0.35F;
    const float spread = 0.15F;
    const float shortest_neck = 0.05F;
    const float each_trunk_aside = 10;
    const BodyAxes *axes = context;
    const Bone *bone = &bones->items[node];
    Vector place = place_of(axes, bone->position);
    (void)joint;
    if (place.y <= 0 || bone->parent == NONE) {
        return 0;
    }
    float skin = fminf((2 * bone->skin.weight + bone->branch.weight) / fmaxf(axes->weight_above, 1), 3);
    Vector neck = subtract(place, place_of(axes, bones->items[bone->parent].position));
    float upright = neck.y / fmaxf(magnitude(neck), shortest_neck);
    return 2 + skin + upright - misfit(place.y - usual_height, spread) - misfit(place.z, spread) -
           each_trunk_aside * fabsf(place.x);
}

/* Near the thighs, and best of all where the legs and the spine fork, and where the skin begins. */
static float fit_hips(const Bones *bones, const void *context, int node, int joint) {
    const float usual_height = 0.05F;
    const float tolerance = 0.1F;
    const float each_trunk_away = 4;
    const BodyAxes *axes = context;
    const Bone *bone = &bones->items[node];
    (void)joint;
    int carried = carries(bones, node, node_of(bones, JOINT_HEAD) == NONE ? upper_arms[0] : JOINT_HEAD) +
                  (carries(bones, node, thighs[0]) && carries(bones, node, thighs[1]));
    bool is_first = carried > 0 && bone->skin.weight > 0 &&
                    (bone->parent == NONE || bones->items[bone->parent].skin.weight == 0);
    Vector usual = add_scaled(axes->hips, axes->up, usual_height * axes->trunk);
    float away = magnitude(subtract(bone->position, usual)) / axes->trunk;
    return (float)(2 * carried + is_first) - each_trunk_away * fmaxf(away - tolerance, 0);
}

/* The lowest bone between the shoulders and the head. A Biped's arms hang from it. */
static float fit_neck(const Bones *bones, const void *context, int node, int joint) {
    const float lowest = -0.1F;
    float height = place_of(context, bones->items[node].position).y;
    (void)joint;
    if (!carries(bones, node, JOINT_HEAD) || height < lowest) {
        return 0;
    }
    return (carries(bones, node, upper_arms[0]) ? 1.0F : 2.0F) - height;
}

/* A bone that carries one arm, and is not at its root. */
static float fit_collarbone(const Bones *bones, const void *context, int node, int joint) {
    const float shortest = 0.02F;
    const BodyAxes *axes = context;
    int side = side_index(joint_side(joint));
    return (float)(carries(bones, node, upper_arms[side]) && !carries(bones, node, upper_arms[!side]) &&
                   bone_distance(bones, node, node_of(bones, upper_arms[side])) > shortest * axes->trunk);
}

static float fit_toes(const Bones *bones, const void *context, int node, int joint) {
    const float shortest_foot = 0.03F;
    int foot = node_of(bones, joint_table[joint].parent);
    return (float)(bone_is_under(bones, node, foot) &&
                   place_of(context, bones->items[node].position).z >
                       place_of(context, bones->items[foot].position).z + shortest_foot);
}

/* An eyeball is the whole of its bone's skin, moves with nothing else, and lies round the bone or
 * straight ahead of it. Brows, lids and hair do not. */
static float fit_eye(const Bones *bones, const void *context, int node, int joint) {
    const float least_rigidity = 0.9F;
    const float tolerance = 0.015F;
    const Bone *bone = &bones->items[node];
    if (bone->branches > 0 || bone->skin.weight <= least_rigidity * bone->skin.vertices) {
        return 0;
    }
    Vector head = place_of(context, skeleton_position(bones->skeleton, JOINT_HEAD));
    Vector centre = place_of(context, skin_centre(bone->skin));
    Vector ahead = subtract(centre, place_of(context, bone->position));
    float aside = (joint == JOINT_LEFT_EYE ? 1.0F : -1.0F) * (centre.x - head.x);
    bool is_on_face = aside > tolerance && centre.y > head.y && centre.z - head.z > aside / 2;
    return (float)(is_on_face && hypotf(ahead.x, 2 * ahead.y) < ahead.z + tolerance);
}

/* In the middle, with a good share of the head's skin, which lies ahead of it and below. */
static float fit_jaw(const Bones *bones, const void *context, int node, int joint) {
    const float least_share = 0.02F;
    const float tolerance = 0.04F;
    const Bone *bone = &bones->items[node];
    const Bone *head = &bones->items[node_of(bones, JOINT_HEAD)];
    (void)joint;
    if (bone->branch.weight <= least_share * head->branch.weight) {
        return 0;
    }
    Vector centre = place_of(context, skin_centre(bone->branch));
    Vector ahead = subtract(centre, place_of(context, bone->position));
    bool is_chin = fabsf(centre.x - place_of(context, head->position).x) < tolerance &&
                   centre.y < place_of(context, skin_centre(head->branch)).y - tolerance &&
                   ahead.z > tolerance && ahead.y < 0 && -ahead.y < 2 * ahead.z;
    return is_chin ? 1 + bone->branch.weight / head->branch.weight : 0;
}

/* In the order in which they are chosen. Eye bones that are not under the head are aim targets. */
static const struct {
    int joint;
    Fit *fit;
    int above;
    bool is_bound;
} other_joints[] = {
    {JOINT_HEAD, fit_head, NONE, false},
    {JOINT_HIPS, fit_hips, NONE, false},
    {JOINT_NECK, fit_neck, JOINT_HIPS, false},
    {JOINT_LEFT_ARM, fit_collarbone, NONE, false},
    {JOINT_RIGHT_ARM, fit_collarbone, NONE, false},
    {JOINT_LEFT_LEG + LEG_TOES, fit_toes, JOINT_LEFT_LEG + LEG_FOOT, false},
    {JOINT_RIGHT_LEG + LEG_TOES, fit_toes, JOINT_RIGHT_LEG + LEG_FOOT, false},
    {JOINT_LEFT_EYE, fit_eye, JOINT_HEAD, true},
    {JOINT_RIGHT_EYE, fit_eye, JOINT_HEAD, true},
    {JOINT_JAW, fit_jaw, JOINT_HEAD, true},
};

/* ---- The spine ---- */

/* The first, the middle and the last of the bones between the hips and the neck. The spine may fork
 * from the hips' parent. */
static void find_spine(Bones *bones) {
    int hips = node_of(bones, JOINT_HIPS);
    int top = node_of(bones, node_of(bones, JOINT_NECK) != NONE ? JOINT_NECK : JOINT_HEAD);
    if (hips == NONE || top == NONE) {
        return;
    }
    const Node *nodes = bones->scene->nodes;
    ARRAY(int) path = {0};
    for (int node = bones->items[top].parent;
         node != NONE && node != hips && !bone_is_under(bones, hips, node);
         node = bones->items[node].parent) {
        if (nodes[node].is_skin_joint || !nodes[top].is_skin_joint) {
            ARRAY_PUSH(path, node);
        }
    }
    const size_t places[] = {path.count - 1, (path.count - 1) / 2, 0};
    for (size_t i = 0; i < COUNT_OF(places) && i < path.count; i++) {
        int joint = JOINT_SPINE + (int)i;
        bones_assign(bones, joint, node_of(bones, joint) == NONE ? path.items[places[i]] : node_of(bones, joint));
    }
    free(path.items);
}

/* Of the bones that are above the shoulders and in neither arm. */
static float weight_above(const Bones *bones, const BodyAxes *axes) {
    float sum = 0;
    ARRAY_FOREACH(node, bones->candidates) {
        bool is_in_arm = bone_is_under(bones, *node, node_of(bones, upper_arms[0])) ||
                         bone_is_under(bones, *node, node_of(bones, upper_arms[1]));
        const Bone *bone = &bones->items[*node];
        sum += !is_in_arm && place_of(axes, bone->position).y > 0 ? bone->skin.weight : 0;
    }
    return sum;
}

void skeleton_search(Skeleton *skeleton, Vector usual_forward) {
    const Skeleton given = *skeleton;
    Bones bones = bones_create(skeleton);
    bones_find_limbs(&bones);
    for (int side = 0; side < 2; side++) {
        complete_by_names(&bones, thighs[side]);
        complete_by_names(&bones, upper_arms[side]);
    }
    BodyAxes axes = face_forward(&bones, &given, usual_forward);
    axes.weight_above = axes.trunk > 0 ? weight_above(&bones, &axes) : 0;
    for (size_t i = 0; i < COUNT_OF(other_joints); i++) {
        bones_choose(&bones, other_joints[i].joint,
                     (BoneQuery){axes.trunk > 0 ? other_joints[i].fit : NULL, &axes,
                                 other_joints[i].above, other_joints[i].is_bound});
    }
    if (!skeleton_has(skeleton, JOINT_HIPS) && skeleton_has(skeleton, JOINT_LEFT_LEG)) {
        bones_assign(&bones, JOINT_HIPS, bones_fork(&bones, skeleton->nodes[JOINT_LEFT_LEG], skeleton->nodes[JOINT_HEAD]));
    }
    find_spine(&bones);
    bones_find_fingers(&bones, SIDE_LEFT, axes.forward);
    bones_find_fingers(&bones, SIDE_RIGHT, axes.forward);
    free(bones.candidates.items);
}
