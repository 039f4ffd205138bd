#include "realizer/avatar/skeleton.h"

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

/* The nearest joint above `joint` that the model has, or NONE. */
static int found_parent(const Skeleton *skeleton, int joint) {
    do {
        joint = joint_table[joint].parent;
    } while (joint != NONE && !skeleton_has(skeleton, joint));
    return joint;
}

/* The first joint that has this node, or NONE. */
static int joint_of(const Skeleton *skeleton, int node) {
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
    int parent = found_parent(skeleton, joint);
    if (joint_of(skeleton, skeleton->nodes[joint]) != joint) {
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

/* A necklace or a pad has a bone's name, but is no skin joint or is under the next joint. */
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

static void prune(Skeleton *skeleton, const Gltf *gltf) {
    Box box = EMPTY_BOX;
    for (int joint = 0; joint < JOINT_COUNT; joint++) {
        if (skeleton_has(skeleton, joint)) {
            box = box_with(box, skeleton_position(skeleton, joint));
        }
    }
    float least_length = shortest_bone * magnitude(subtract(box.high, box.low));
    for (int joint = 0; joint < JOINT_COUNT; joint++) {
        const char *fault =
            skeleton_has(skeleton, joint) ? fault_of(skeleton, joint, least_length) : NULL;
        if (fault) {
            report_add(gltf->report, PATH_OF(gltf->nodes, skeleton->nodes[joint]),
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
    int *node_joints = gltf_allocate(scene->gltf, scene->count, sizeof(int));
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

/* A twin that is above its own joint stays, and reparent_joints moves the joint. */
static void reparent_twins(const Skeleton *skeleton) {
    Scene *scene = skeleton->scene;
    for (int joint = 0; joint < JOINT_COUNT; joint++) {
        int node = skeleton->nodes[joint];
        int twin = node == NONE ? NONE : skeleton_twin_of(scene, node);
        if (twin != NONE && scene_first_child(scene, twin) != NONE &&
            joint_of(skeleton, twin) == NONE) {
            scene_reparent(scene, twin, node);
        }
    }
}

/* The nearest joint whose node is above `node`, or NONE. */
static int nearest_joint_above(const Skeleton *skeleton, int node) {
    int joint = NONE;
    while (joint == NONE && (node = skeleton->scene->nodes[node].parent) != NONE) {
        joint = joint_of(skeleton, node);
    }
    return joint;
}

static void warn_of_loose_skin(const Skeleton *skeleton, const Gltf *gltf) {
    int *node_joints = skeleton_node_joints(skeleton);
    ARRAY_FOREACH(index, skeleton->scene->order) {
        const Node *node = &skeleton->scene->nodes[*index];
        if (node_joints[*index] == NONE && node->is_skin_joint && deforming_mark(node)) {
            report_add(
                gltf->report, PATH_OF(gltf->nodes, *index),
                "\"%s\", and any bone like it, will stay behind when the body moves: it hangs "
                "from no joint; export the whole rig, or give it a parent",
                excerpt(node->name).text);
            break;
        }
    }
}

/* A pose's rotations are local, so the nearest joint above each node must be its parent joint.
 * Riggers get that by constraints, which glTF does not keep. */
static void reparent_joints(const Skeleton *skeleton, const Gltf *gltf) {
    for (int joint = 0; joint < JOINT_COUNT; joint++) {
        int node = skeleton->nodes[joint];
        int parent = node == NONE ? NONE : found_parent(skeleton, joint);
        if (parent != NONE && nearest_joint_above(skeleton, node) != parent &&
            !scene_reparent(skeleton->scene, node, skeleton->nodes[parent])) {
            report_add(
                gltf->report, PATH_OF(gltf->nodes, node),
                "%s will not follow %s: it is above that node, or one of them is scaled unevenly",
                joint_table[joint].name, joint_table[parent].name);
        }
    }
}

/* A pose only rotates joints, so a hand without an arm cannot be moved to a place. */
static void warn_of_armless_hands(const Skeleton *skeleton, Report *report) {
    for (Side side = SIDE_LEFT; side <= SIDE_RIGHT; side++) {
        int arm = first_arm_joint(side);
        int lacking = arm + (skeleton_has(skeleton, arm + ARM_UPPER) ? ARM_LOWER : ARM_UPPER);
        if (skeleton_has(skeleton, arm + ARM_HAND) && !skeleton_has(skeleton, lacking)) {
            report_add(report, NULL,
                       "%s will not reach where gestures send it, because there is no %s; if the "
                       "model has one, name it with --overrides",
                       joint_table[arm + ARM_HAND].name, joint_table[lacking].name);
        }
    }
}

void skeleton_repair(Skeleton *skeleton) {
    const Gltf *gltf = skeleton->scene->gltf;
    reparent_twins(skeleton);
    prune(skeleton, gltf);
    reparent_joints(skeleton, gltf);
    warn_of_loose_skin(skeleton, gltf);
    warn_of_armless_hands(skeleton, gltf->report);
}
