/* A frame's rotations are local, so each joint's node must be carried by the joints before it and
 * by no others. Riggers' tools get that by constraints, which glTF does not keep. */
#include "realizer/avatar/skeleton/skeleton.h"

#include <string.h>

static const char deforming[] = "DEF-", original[] = "ORG-";

/* Where the name says that it is a deforming bone, or NULL. */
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

/* A twin that carries its own joint stays, and the joint is moved instead. */
void skeleton_hang_twins(const Skeleton *skeleton) {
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
static int carrier_of(const Skeleton *skeleton, int node) {
    int joint = NONE;
    while (joint == NONE && (node = skeleton->scene->nodes[node].parent) != NONE) {
        joint = skeleton_joint_of(skeleton, node);
    }
    return joint;
}

static void warn_of_loose_skin(const Skeleton *skeleton, Report *report) {
    int *owners = skeleton_owners(skeleton);
    ARRAY_FOREACH(index, skeleton->scene->order) {
        const Node *node = &skeleton->scene->nodes[*index];
        if (owners[*index] == NONE && node->is_skin_joint && deforming_mark(node)) {
            report_add(
                report, PATH_INDEX(PATH_KEY(NULL, "nodes"), (size_t)*index),
                "\"%s\", and any bone like it, will stay behind when the body moves: it hangs "
                "from no joint; export the whole rig, or give it a parent",
                excerpt(node->name).text);
            break;
        }
    }
    free(owners);
}

void skeleton_hang_joints(const Skeleton *skeleton, Report *report) {
    for (int joint = 0; joint < JOINT_COUNT; joint++) {
        int node = skeleton->nodes[joint];
        int parent = node == NONE ? NONE : skeleton_found_parent(skeleton, joint);
        if (parent != NONE && carrier_of(skeleton, node) != parent &&
            !scene_reparent(skeleton->scene, node, skeleton->nodes[parent])) {
            report_add(
                report, PATH_INDEX(PATH_KEY(NULL, "nodes"), (size_t)node),
                "%s will not follow %s: it is above that node, or one of them is scaled unevenly",
                joint_table[joint].name, joint_table[parent].name);
        }
    }
    warn_of_loose_skin(skeleton, report);
}
