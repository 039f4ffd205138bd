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

static float extent_of(const Skeleton *skeleton) {
    Box box = EMPTY_BOX;
    for (int joint = 0; joint < JOINT_COUNT; joint++) {
        box =
            skeleton_has(skeleton, joint) ? box_with(box, skeleton_position(skeleton, joint)) : box;
    }
    return magnitude(subtract(box.high, box.low));
}

static bool repeats_a_node(const Skeleton *skeleton, int joint) {
    for (int other = 0; other < joint; other++) {
        if (skeleton->nodes[other] == skeleton->nodes[joint]) {
            return true;
        }
    }
    return false;
}

/* From the forearm on, a joint is no use unless those before it carry it. Elsewhere, Rigify and
 * Character Creator hang limbs beside the bones that they follow, and those still work. */
static const char *fault_of(const Skeleton *skeleton, int joint, float least_length) {
    int parent = skeleton_found_parent(skeleton, joint);
    if (repeats_a_node(skeleton, joint)) {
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

/* Turning a joint that does not carry the next one would tear the mesh. */
static void drop_unless_it_carries(Skeleton *skeleton, int joint, int next) {
    if (skeleton_has(skeleton, joint) && skeleton_has(skeleton, next) &&
        !scene_is_under(skeleton->scene, skeleton->nodes[next], skeleton->nodes[joint])) {
        skeleton->nodes[joint] = NONE;
    }
}

void skeleton_prune(Skeleton *skeleton, Report *report) {
    float least_length = shortest_bone * extent_of(skeleton);
    for (int joint = 0; joint < JOINT_COUNT; joint++) {
        const char *fault =
            skeleton_has(skeleton, joint) ? fault_of(skeleton, joint, least_length) : NULL;
        if (fault) {
            report_add(report, PATH_INDEX(PATH_KEY(NULL, "nodes"), (size_t)skeleton->nodes[joint]),
                       "this node is not used as %s: it %s", joint_table[joint].name, fault);
            skeleton->nodes[joint] = NONE;
        }
    }
    drop_unless_it_carries(skeleton, JOINT_NECK, JOINT_HEAD);
    drop_unless_it_carries(skeleton, JOINT_LEFT_ARM, JOINT_LEFT_ARM + ARM_UPPER);
    drop_unless_it_carries(skeleton, JOINT_RIGHT_ARM, JOINT_RIGHT_ARM + ARM_UPPER);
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
