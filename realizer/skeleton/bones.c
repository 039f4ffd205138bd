#include "realizer/skeleton/bones.h"

static const float certain = 100;

static const float own_name = 3, other_name = -2.5F, control_name = -1.5F, vague_name = -0.25F;

/* A corrective bone has its finger's name, and no more of the finger under it. */
static const float finger_goes_on = 0.5F;

/* Twist bones may carry all of a limb's skin, so a bone needs none of its own. */
static const float no_own_skin = -0.25F, no_skin_under_it = -3.5F, no_skin_joint = -1;

static const float hangs_rightly = 5;

static NodeSkin skin_sum(NodeSkin a, NodeSkin b) {
    return (NodeSkin){a.weight + b.weight, a.vertices + b.vertices, add(a.moment, b.moment)};
}

/* A part of a robot is a mesh that hangs from its bone, and counts as that bone's skin. */
static void gather_skin(Bones *bones, const NodeSkin *skins) {
    const Scene *scene = bones->scene;
    for (size_t at = scene->order.count; at-- > 0;) {
        int node = scene->order.items[at];
        Bone *bone = &bones->items[node];
        bone->skin = skin_sum(bone->skin, skins[node]);
        bone->branch = skin_sum(bone->branch, skins[node]);
        bones->has_skin |= bone->is_candidate && bone->branch.weight > 0;
        if (scene->nodes[node].parent != NONE) {
            Bone *parent = &bones->items[scene->nodes[node].parent];
            parent->branch = skin_sum(parent->branch, bone->branch);
            parent->skin = bone->is_candidate ? parent->skin : skin_sum(parent->skin, bone->skin);
        }
    }
}

/* In a skinned model, the other nodes are exporters' pivots, meshes and markers. */
static void list_candidates(Bones *bones) {
    const Scene *scene = bones->scene;
    ARRAY_FOREACH(node, scene->order) {
        bones->has_skin_joints |= scene->nodes[*node].is_skin_joint;
    }
    ARRAY_FOREACH(index, scene->order) {
        const Node *node = &scene->nodes[*index];
        Bone *bone = &bones->items[*index];
        bone->position = scene_position(scene, *index);
        bool is_carried_mesh =
            node->mesh != NONE && node->parent != NONE && scene->nodes[node->parent].is_skin_joint;
        bone->is_candidate = bone->is_taken || node->is_skin_joint || !bones->has_skin_joints ||
                             (bone->label.kind && !is_carried_mesh);
        bone->parent = node->parent == NONE || bones->items[node->parent].is_candidate
                           ? node->parent
                           : bones->items[node->parent].parent;
        bone->is_on_head =
            bone->parent != NONE && (bones->items[bone->parent].is_on_head ||
                                     bones->items[bone->parent].label.kind == BONE_HEAD);
        if (bone->is_candidate) {
            ARRAY_PUSH(bones->candidates, *index);
        }
    }
}

static void measure_branches(Bones *bones) {
    for (size_t at = bones->candidates.count; at-- > 0;) {
        int node = bones->candidates.items[at];
        const Bone *bone = &bones->items[node];
        if (bone->parent != NONE && bone_deforms(bones, node)) {
            Bone *parent = &bones->items[bone->parent];
            parent->branches++;
            parent->reach =
                fmaxf(parent->reach, bone->reach + bone_distance(bones, node, bone->parent));
        }
    }
}

Bones bones_create(Skeleton *skeleton) {
    const Scene *scene = skeleton->scene;
    Bones bones = {skeleton, scene,
                   .items = gltf_allocate(scene->gltf, scene->count, sizeof(Bone))};
    const BoneLabel *labels = bone_labels(scene);
    for (int node = 0; node < scene->count; node++) {
        bones.items[node].label = labels[node];
    }
    for (int joint = 0; joint < JOINT_COUNT; joint++) {
        bones_assign(&bones, joint, skeleton->nodes[joint]);
    }
    list_candidates(&bones);
    if (skeleton->skins) {
        gather_skin(&bones, skeleton->skins);
    }
    measure_branches(&bones);
    return bones;
}

Vector bone_onward(const Bones *bones, int node) {
    const Bone *bone = &bones->items[node];
    if (bone->branch.weight > 0) {
        return subtract(skin_centre(bone->branch), bone->position);
    }
    int child = scene_first_child(bones->scene, node);
    return child == NONE ? (Vector){0} : bone_offset(bones, node, child);
}

int bones_fork(const Bones *bones, int first, int second) {
    do {
        first = bones->items[first].parent;
    } while (first != NONE && !bone_is_under(bones, second, first));
    return first;
}

/* A limb's bone is the first of those with its name, and the rest are twist bones. Where all of a
 * limb is called "arm" or "leg", the name does not say which bone is which. */
static bool is_named(const BoneLabel *label, BoneKind kind) {
    bool is_whole_limb = label->is_vague && label->is_repeated && kind >= BONE_LEG;
    return label->kind == kind && (kind >= BONE_DIGIT || (!label->is_repeat && !is_whole_limb));
}

static float name_evidence(const BoneLabel *label, BoneKind kind) {
    float evidence = label->is_control ? control_name : 0;
    if (is_named(label, kind)) {
        return evidence + own_name + (label->is_vague ? vague_name : 0) +
               (kind >= BONE_DIGIT && label->is_repeated ? finger_goes_on : 0);
    }
    bool could_be = !label->kind || (bone_kinds_share_a_part(label->kind, kind) && label->is_vague);
    return evidence + (could_be && !label->is_accessory ? 0 : other_name);
}

static float skin_evidence(const Bones *bones, int node) {
    bool is_outside_skin = bones->has_skin_joints && !bones->scene->nodes[node].is_skin_joint;
    return (is_outside_skin ? no_skin_joint : 0) +
           (bones->has_skin && bones->items[node].skin.weight == 0 ? no_own_skin : 0) +
           (bone_deforms(bones, node) ? 0 : no_skin_under_it);
}

float bone_evidence(const Bones *bones, int node, int joint) {
    if (bones->items[node].is_taken) {
        int given = skeleton_joint_of(bones->skeleton, node);
        return bone_kind_of_joint(given) == bone_kind_of_joint(joint) ? certain : -certain;
    }
    return name_evidence(&bones->items[node].label, bone_kind_of_joint(joint)) +
           skin_evidence(bones, node);
}

void bones_assign(Bones *bones, int joint, int node) {
    bones->skeleton->nodes[joint] = node;
    if (node != NONE) {
        bones->items[node].is_taken = true;
    }
}

/* -INFINITY if the node cannot be the joint. A finger is on the side of its hand, whatever its name
 * says. */
static float score_of(const Bones *bones, int node, BoneQuery query) {
    int joint = query.joint;
    const BoneLabel *label = &bones->items[node].label;
    BoneKind kind = bone_kind_of_joint(joint);
    bool has_name =
        is_named(label, kind) && (kind >= BONE_DIGIT || label->side == joint_side(joint));
    float fit = query.fit ? query.fit(bones, &query, node) : 0;
    float score = bone_evidence(bones, node, joint) + fmaxf(fit, 0);
    return has_name || (fit > 0 && score > 0) ? score : -INFINITY;
}

void bones_choose(Bones *bones, BoneQuery query) {
    const Scene *scene = bones->scene;
    int above = query.above == NONE ? NONE : node_of(bones, query.above);
    int twin = above == NONE ? NONE : skeleton_twin_of(scene, above);
    int best = node_of(bones, query.joint);
    float most = best == NONE ? -INFINITY : INFINITY;
    ARRAY_FOREACH(node, bones->candidates) {
        bool hangs = bone_is_under(bones, *node, above);
        if (bones->items[*node].is_taken ||
            (query.is_bound && !hangs && !bone_is_under(bones, *node, twin))) {
            continue;
        }
        float score = score_of(bones, *node, query) + (hangs ? hangs_rightly : 0);
        if (score > most || (score == most && best != NONE &&
                             scene->nodes[*node].depth < scene->nodes[best].depth)) {
            best = *node;
            most = score;
        }
    }
    bones_assign(bones, query.joint, best);
}
