#include "realizer/avatar/skeleton/skeleton.h"

#include <assert.h>
#include <string.h>

/* As a share of the skeleton's bounding box diagonal. */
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

static float diagonal_of(const Skeleton *skeleton) {
    Box box = EMPTY_BOX;
    for (int joint = 0; joint < JOINT_COUNT; joint++) {
        box =
            skeleton_has(skeleton, joint) ? box_with(box, skeleton_position(skeleton, joint)) : box;
    }
    return magnitude(subtract(box.high, box.low));
}

int skeleton_joint_of(const Skeleton *skeleton, int node) {
    assert(node != NONE);
    for (int joint = 0; joint < JOINT_COUNT; joint++) {
        if (skeleton->nodes[joint] == node) {
            return joint;
        }
    }
    return NONE;
}

/* Why the joint's node cannot be used, or NULL. From the forearm on, a node that is not under the
 * joint before it is an animator's control. Elsewhere it is a real limb, and can be reparented. */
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

/* A necklace or a shoulder pad has a bone's name, but is no skin joint or is under the next joint.
 */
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
    float least_length = shortest_bone * diagonal_of(skeleton);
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

int *skeleton_node_joints(const Skeleton *skeleton) {
    const Scene *scene = skeleton->scene;
    int *node_joints = memory_allocate_array((size_t)scene->count, sizeof(int));
    for (int node = 0; node < scene->count; node++) {
        node_joints[node] = NONE;
    }
    for (int joint = 0; joint < JOINT_COUNT; joint++) {
        if (skeleton_has(skeleton, joint)) {
            node_joints[skeleton->nodes[joint]] = joint;
        }
    }
    ARRAY_FOREACH(node, scene->order) {
        int parent = scene->nodes[*node].parent;
        node_joints[*node] =
            node_joints[*node] == NONE && parent != NONE ? node_joints[parent] : node_joints[*node];
    }
    return node_joints;
}

/* ---- Reparenting ---- */

static const char deforming[] = "DEF-", original[] = "ORG-";

/* The "DEF-" in the name, or NULL. */
static const char *deforming_mark(const Node *node) {
    return node->name ? strstr(node->name, deforming) : NULL;
}

int skeleton_twin_of(const Scene *scene, int node) {
    const char *name = scene->nodes[node].name;
    const char *mark = deforming_mark(&scene->nodes[node]);
    if (!mark) {
        return NONE;
    }
    char *wanted =
        memory_format("%.*s%s%s", (int)(mark - name), name, original, mark + strlen(deforming));
    int twin = NONE;
    ARRAY_FOREACH(other, scene->order) {
        const char *other_name = scene->nodes[*other].name;
        twin = twin == NONE && other_name && strcmp(other_name, wanted) == 0 ? *other : twin;
    }
    free(wanted);
    return twin;
}

/* A twin that is above its own joint stays, and skeleton_reparent_joints moves the joint. */
void skeleton_reparent_twins(const Skeleton *skeleton) {
    Scene *scene = skeleton->scene;
    for (int joint = 0; joint < JOINT_COUNT; joint++) {
        int node = skeleton->nodes[joint];
        int twin = node == NONE ? NONE : skeleton_twin_of(scene, node);
        if (twin != NONE && scene_first_child(scene, twin) != NONE &&
            skeleton_joint_of(skeleton, twin) == NONE) {
            scene_reparent(scene, twin, node);
        }
    }
}

/* The nearest joint whose node is above `node`, or NONE. */
static int nearest_joint_above(const Skeleton *skeleton, int node) {
    int joint = NONE;
    while (joint == NONE && (node = skeleton->scene->nodes[node].parent) != NONE) {
        joint = skeleton_joint_of(skeleton, node);
    }
    return joint;
}

static void warn_of_loose_skin(const Skeleton *skeleton, Report *report) {
    int *node_joints = skeleton_node_joints(skeleton);
    ARRAY_FOREACH(index, skeleton->scene->order) {
        const Node *node = &skeleton->scene->nodes[*index];
        if (node_joints[*index] == NONE && node->is_skin_joint && deforming_mark(node)) {
            report_add(
                report, PATH_INDEX(PATH_KEY(NULL, "nodes"), (size_t)*index),
                "\"%s\", and any bone like it, will stay behind when the body moves: it hangs "
                "from no joint; export the whole rig, or give it a parent",
                excerpt(node->name).text);
            break;
        }
    }
    free(node_joints);
}

void skeleton_reparent_joints(const Skeleton *skeleton, Report *report) {
    for (int joint = 0; joint < JOINT_COUNT; joint++) {
        int node = skeleton->nodes[joint];
        int parent = node == NONE ? NONE : skeleton_found_parent(skeleton, joint);
        if (parent != NONE && nearest_joint_above(skeleton, node) != parent &&
            !scene_reparent(skeleton->scene, node, skeleton->nodes[parent])) {
            report_add(
                report, PATH_INDEX(PATH_KEY(NULL, "nodes"), (size_t)node),
                "%s will not follow %s: it is above that node, or one of them is scaled unevenly",
                joint_table[joint].name, joint_table[parent].name);
        }
    }
    warn_of_loose_skin(skeleton, report);
}
