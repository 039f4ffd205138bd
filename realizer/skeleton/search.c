/* Finding the joints' nodes. The limbs come first, and give the body's axes. Each other joint is
 * then the bone whose place on that body, name and skin fit it best. */
#include "realizer/skeleton/bones.h"

/* ---- Fits. Their context is the axes, and their lengths are in trunks. ---- */

static bool carries(const Bones *bones, int node, int joint) {
    return bone_is_under(bones, node_of(bones, joint), node);
}

static bool is_in_line_with_an_arm(const Bones *bones, int node) {
    return carries(bones, node, upper_arms[0]) || carries(bones, node, upper_arms[1]) ||
           bone_is_in_arm(bones, node);
}

/* The head carries most of the skin above the shoulders, and carries it itself, unlike the neck. It
 * stands on its parent, on the body's axis, unlike the bones of the face and the hair. */
static float fit_head(const Bones *bones, const BoneQuery *query, int node) {
    const float usual_height = 0.35F;
    const float spread = 0.15F;
    const float lowest = -0.1F;
    const float of_own_skin = 5;
    const float ample_share = 0.25F;   /* so that a large hat does not outweigh it */
    const float of_a_fork = 0.75F;     /* to eyes, a jaw or hair */
    const float shortest_neck = 0.02F; /* a nearer bone is the root of the face */
    const float each_trunk_aside = 10;
    const BodyAxes *axes = query->context;
    const Bone *bone = &bones->items[node];
    Vector place = place_of(axes, bone->position);
    if (place.y <= lowest || bone->is_on_head || bone->parent == NONE ||
        is_in_line_with_an_arm(bones, node)) {
        return 0;
    }
    bool is_named = bone->label.kind == BONE_HEAD && bone->skin.weight > 0;
    float above = fmaxf(axes->weight_above, 1);
    float skin =
        of_own_skin * (is_named ? 1 : fminf(bone->skin.weight / (ample_share * above), 1)) +
        fminf(bone->branch.weight / above, 1);
    Vector neck = subtract(place, place_of(axes, bones->items[bone->parent].position));
    if (!is_named && magnitude(neck) < shortest_neck &&
        !is_in_line_with_an_arm(bones, bone->parent)) {
        return 0;
    }
    return 2 + skin + unit(neck).y + (bone->branches > 1 ? of_a_fork : 0) -
           misfit(place.y - usual_height, spread) - misfit(place.z, spread) -
           each_trunk_aside * fabsf(place.x);
}

/* Near the thighs, and best of all where the legs and the spine fork, and where the skin begins. */
static float fit_hips(const Bones *bones, const BoneQuery *query, int node) {
    const float usual_height = 0.05F;
    const float tolerance = 0.1F;
    const float each_trunk_away = 4;
    const BodyAxes *axes = query->context;
    const Bone *bone = &bones->items[node];
    int carried =
        carries(bones, node, node_of(bones, JOINT_HEAD) == NONE ? upper_arms[0] : JOINT_HEAD) +
        (carries(bones, node, thighs[0]) && carries(bones, node, thighs[1]));
    bool is_first = carried > 0 && bone->skin.weight > 0 &&
                    (bone->parent == NONE || bones->items[bone->parent].skin.weight == 0);
    Vector usual = add_scaled(axes->hips, axes->up, usual_height * axes->trunk);
    float away = magnitude(subtract(bone->position, usual)) / axes->trunk;
    return (float)(2 * carried + is_first) - each_trunk_away * fmaxf(away - tolerance, 0);
}

/* The lowest bone between the shoulders and the head. A Biped's arms hang from it. */
static float fit_neck(const Bones *bones, const BoneQuery *query, int node) {
    const float lowest = -0.1F;
    float height = place_of(query->context, bones->items[node].position).y;
    if (!carries(bones, node, JOINT_HEAD) || height < lowest) {
        return 0;
    }
    return (carries(bones, node, upper_arms[0]) ? 1.0F : 2.0F) - height;
}

/* A bone that carries one arm, and is not at its root. */
static float fit_collarbone(const Bones *bones, const BoneQuery *query, int node) {
    const float shortest = 0.02F;
    const BodyAxes *axes = query->context;
    int side = side_index(joint_side(query->joint));
    return (float)(carries(bones, node, upper_arms[side]) &&
                   !carries(bones, node, upper_arms[!side]) &&
                   bone_distance(bones, node, node_of(bones, upper_arms[side])) >
                       shortest * axes->trunk);
}

static float fit_toes(const Bones *bones, const BoneQuery *query, int node) {
    const float shortest_foot = 0.03F;
    int foot = node_of(bones, joint_table[query->joint].parent);
    return (float)(bone_is_under(bones, node, foot) &&
                   place_of(query->context, bones->items[node].position).z >
                       place_of(query->context, bones->items[foot].position).z + shortest_foot);
}

/* On a head with a known name, a bone with some other name is something else, such as a lid. */
static bool is_named_otherwise(const Bone *bone) {
    return bone->is_on_head && bone->label.has_words;
}

/* An eyeball is the whole of its bone's skin, moves with nothing else, and lies round the bone or
 * straight ahead of it. Brows, lids and hair do not. */
static float fit_eye(const Bones *bones, const BoneQuery *query, int node) {
    const float least_rigidity = 0.9F;
    const float tolerance = 0.015F;
    const Bone *bone = &bones->items[node];
    if (is_named_otherwise(bone) || bone->branches > 0 ||
        bone->skin.weight <= least_rigidity * bone->skin.vertices) {
        return 0;
    }
    Vector head = place_of(query->context, skeleton_position(bones->skeleton, JOINT_HEAD));
    Vector centre = place_of(query->context, skin_centre(bone->skin));
    Vector ahead = subtract(centre, place_of(query->context, bone->position));
    float aside = (query->joint == JOINT_LEFT_EYE ? 1.0F : -1.0F) * (centre.x - head.x);
    bool is_on_face = aside > tolerance && centre.y > head.y && centre.z - head.z > aside / 2;
    return (float)(is_on_face && hypotf(ahead.x, 2 * ahead.y) < ahead.z + tolerance);
}

/* In the middle, with a good share of the head's skin, which lies ahead of it and below. */
static float fit_jaw(const Bones *bones, const BoneQuery *query, int node) {
    const float least_share = 0.02F;
    const float tolerance = 0.04F;
    const Bone *bone = &bones->items[node];
    const Bone *head = &bones->items[node_of(bones, JOINT_HEAD)];
    if (is_named_otherwise(bone) || bone->branch.weight <= least_share * head->branch.weight) {
        return 0;
    }
    Vector centre = place_of(query->context, skin_centre(bone->branch));
    Vector ahead = subtract(centre, place_of(query->context, bone->position));
    bool is_chin = fabsf(centre.x - place_of(query->context, head->position).x) < tolerance &&
                   centre.y < place_of(query->context, skin_centre(head->branch)).y - tolerance &&
                   ahead.z > tolerance && ahead.y < 0 && -ahead.y < 2 * ahead.z;
    return is_chin ? 1 + bone->branch.weight / head->branch.weight : 0;
}

/* In the order in which they are chosen. Eye bones that are not under the head are aim targets. */
static const BoneQuery other_joints[] = {
    {JOINT_HEAD, fit_head, NONE, .is_bound = false},
    {JOINT_HIPS, fit_hips, NONE, .is_bound = false},
    {JOINT_NECK, fit_neck, JOINT_HIPS, .is_bound = false},
    {JOINT_LEFT_ARM, fit_collarbone, NONE, .is_bound = false},
    {JOINT_RIGHT_ARM, fit_collarbone, NONE, .is_bound = false},
    {JOINT_LEFT_LEG + LEG_TOES, fit_toes, JOINT_LEFT_LEG + LEG_FOOT, .is_bound = false},
    {JOINT_RIGHT_LEG + LEG_TOES, fit_toes, JOINT_RIGHT_LEG + LEG_FOOT, .is_bound = false},
    {JOINT_LEFT_EYE, fit_eye, JOINT_HEAD, .is_bound = true},
    {JOINT_RIGHT_EYE, fit_eye, JOINT_HEAD, .is_bound = true},
    {JOINT_JAW, fit_jaw, JOINT_HEAD, .is_bound = true},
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
        bones_assign(bones, joint,
                     node_of(bones, joint) == NONE ? path.items[places[i]] : node_of(bones, joint));
    }
    free(path.items);
}

void skeleton_search(Skeleton *skeleton, Vector usual_forward) {
    const Skeleton given = *skeleton;
    Bones bones = bones_create(skeleton);
    bones_find_limbs(&bones);
    BodyAxes axes = bones_face_forward(&bones, &given, usual_forward);
    for (size_t i = 0; i < COUNT_OF(other_joints); i++) {
        BoneQuery query = other_joints[i];
        query.fit = axes.trunk > 0 ? query.fit : NULL;
        query.context = &axes;
        bones_choose(&bones, query);
    }
    if (!skeleton_has(skeleton, JOINT_HIPS) && skeleton_has(skeleton, JOINT_LEFT_LEG)) {
        bones_assign(
            &bones, JOINT_HIPS,
            bones_fork(&bones, skeleton->nodes[JOINT_LEFT_LEG], skeleton->nodes[JOINT_HEAD]));
    }
    find_spine(&bones);
    bones_find_fingers(&bones, SIDE_LEFT, axes.forward);
    bones_find_fingers(&bones, SIDE_RIGHT, axes.forward);
    free(bones.candidates.items);
}
