#include "realizer/avatar/skeleton/skeleton.h"

/* As a share of the distance across the whole skeleton. */
static const float shortest_bone = 0.0005F;

Skeleton skeleton_create(Scene *scene) {
    Skeleton skeleton = {.scene = scene};
    for (int joint = 0; joint < JOINT_COUNT; joint++) {
        skeleton.nodes[joint] = NONE;
    }
    return skeleton;
}

int skeleton_found_parent(const Skeleton *skeleton, int joint) {
    do {
        joint = joint_table[joint].parent;
    } while (joint != NONE && !skeleton_has(skeleton, joint));
    return joint;
}

static float aabb_of(const Skeleton *skeleton) {
    Box box = EMPTY_BOX;
    for (int joint = 0; joint < JOINT_COUNT; joint++) {
        box =
            skeleton_has(skeleton, joint) ? box_with(box, skeleton_position(skeleton, joint)) : box;
    }
    return magnitude(subtract(box.high, box.low));
}

int skeleton_joint_of(const Skeleton *skeleton, int node) {
    for (int joint = 0; joint < JOINT_COUNT; joint++) {
        if (skeleton->nodes[joint] == node) {
            return joint;
        }
    }
    return NONE;
}

/* From the forearm on, a node that the joint before it does not carry is a handle for animators.
 * Elsewhere it is a limb that hangs beside the bone that it follows, and can be reparented. */
static const char *fault_of(const Skeleton *skeleton, int joint, float least_length) {
    int parent = skeleton_found_parent(skeleton, joint);
    if (skeleton_joint_of(skeleton, skeleton->nodes[joint]) != joint) {
        return "is already another joint";
    }
    if (joint_in_arm(joint) < ARM_LOWER || parent < JOINT_LEFT_ARM) {
        return NULL;
    }
    if (!scene_is_under(skeleton->scene, skeleton->nodes[joint], skeleton->nodes[parent])) {
        return "does not hang from the joint before it";
    }
    Vector bone = subtract(skeleton_position(skeleton, joint), skeleton_position(skeleton, parent));
    return magnitude(bone) > least_length ? NULL : "is at the same place as the joint before it";
}

/* A necklace or a shoulder pad has the name, but is no bone or hangs from the next joint. */
static void drop_if_ornament(Skeleton *skeleton, int joint, int next) {
    if (!skeleton_has(skeleton, joint) || !skeleton_has(skeleton, next)) {
        return;
    }
    const Scene *scene = skeleton->scene;
    int node = skeleton->nodes[joint];
    if (!scene_is_under(scene, skeleton->nodes[next], node) &&
        (!scene->nodes[node].is_skin_joint || scene_is_under(scene, node, skeleton->nodes[next]))) {
        skeleton->nodes[joint] = NONE;
    }
}

void skeleton_prune(Skeleton *skeleton, Report *report) {
    float least_length = shortest_bone * aabb_of(skeleton);
    for (int joint = 0; joint < JOINT_COUNT; joint++) {
        const char *fault =
            skeleton_has(skeleton, joint) ? fault_of(skeleton, joint, least_length) : NULL;
        if (fault) {
            report_add(report, PATH_INDEX(PATH_KEY(NULL, "nodes"), (size_t)skeleton->nodes[joint]),
                       "this node is not used as %s: it %s", joint_table[joint].name, fault);
            skeleton->nodes[joint] = NONE;
        }
    }
    drop_if_ornament(skeleton, JOINT_NECK, JOINT_HEAD);
    drop_if_ornament(skeleton, JOINT_LEFT_ARM, JOINT_LEFT_ARM + ARM_UPPER);
    drop_if_ornament(skeleton, JOINT_RIGHT_ARM, JOINT_RIGHT_ARM + ARM_UPPER);
}

int *skeleton_owners(const Skeleton *skeleton) {
    const Scene *scene = skeleton->scene;
    int *owners = memory_allocate_array((size_t)scene->count, sizeof(int));
    for (int node = 0; node < scene->count; node++) {
        owners[node] = NONE;
    }
    for (int joint = 0; joint < JOINT_COUNT; joint++) {
        if (skeleton_has(skeleton, joint)) {
            owners[skeleton->nodes[joint]] = joint;
        }
    }
    ARRAY_FOREACH(node, scene->order) {
        int parent = scene->nodes[*node].parent;
        owners[*node] = owners[*node] == NONE && parent != NONE ? owners[parent] : owners[*node];
    }
    return owners;
}
