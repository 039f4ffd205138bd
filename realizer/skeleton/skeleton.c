#include "realizer/skeleton/skeleton.h"

#include "base/math/curves.h"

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

int skeleton_joint_of(const Skeleton *skeleton, int node) {
    assert(node != NONE);
    for (int joint = 0; joint < JOINT_COUNT; joint++) {
        if (skeleton->nodes[joint] == node) {
            return joint;
        }
    }
    return NONE;
}

static bool moves_skin(const Skeleton *skeleton, int node) {
    return skeleton->skins && skeleton->scene->nodes[node].is_skin_joint &&
           skeleton->skins[node].weight > 0;
}

/* Why the joint's node cannot be used, or NULL. From the forearm on, a node that is not under the
 * joint before it is an animator's control, unless it is a hand that moves skin. Elsewhere it is a
 * real limb, and can be reparented. */
static const char *fault_of(const Skeleton *skeleton, int joint, float least_length) {
    int parent = found_parent(skeleton, joint);
    if (skeleton_joint_of(skeleton, skeleton->nodes[joint]) != joint) {
        return "is already another joint";
    }
    if (joint_in_arm(joint) < ARM_LOWER || parent < JOINT_LEFT_ARM) {
        return NULL;
    }
    int node = skeleton->nodes[joint];
    if (!scene_is_under(skeleton->scene, node, skeleton->nodes[parent]) &&
        !(joint_in_arm(joint) == ARM_HAND && moves_skin(skeleton, node))) {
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

int skeleton_twin_of(const Scene *scene, int node) {
    const char *name = scene->nodes[node].name;
    const char *mark = name ? strstr(name, deforming) : NULL;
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

static float distance_to_segment(Vector point, Vector from, Vector to) {
    Vector along = subtract(to, from);
    float share = clamp(dot(subtract(point, from), along) / fmaxf(dot(along, along), TINY), 0, 1);
    return magnitude(subtract(point, add_scaled(from, along, share)));
}

/* The joint whose bone is nearest to the point, or NONE if the point is off the body. */
static int joint_near(const Skeleton *skeleton, Vector point) {
    const float head_share = 0.3F; /* of the way from the hips to the head */
    Vector head = skeleton_position(skeleton, JOINT_HEAD);
    Vector skull = scale(subtract(head, skeleton_position(skeleton, JOINT_HIPS)), head_share);
    float least = distance_to_segment(point, head, add(head, skull));
    int nearest = JOINT_HEAD;
    for (int joint = JOINT_SPINE; joint < JOINT_COUNT; joint++) {
        int parent = skeleton_has(skeleton, joint) ? found_parent(skeleton, joint) : NONE;
        float distance = parent == NONE
                             ? INFINITY
                             : distance_to_segment(point, skeleton_position(skeleton, parent),
                                                   skeleton_position(skeleton, joint));
        nearest = distance < least ? parent : nearest;
        least = fminf(distance, least);
    }
    return least < magnitude(skull) ? nearest : NONE;
}

/* An export of only the deforming bones leaves those of the face and the like on the root. */
static void reparent_loose_skin(const Skeleton *skeleton, const Gltf *gltf) {
    enum { MOST_REPARENTED = 256 };
    Scene *scene = skeleton->scene;
    if (!skeleton_has(skeleton, JOINT_HIPS) || !skeleton_has(skeleton, JOINT_HEAD)) {
        return;
    }
    const int *node_joints = skeleton_node_joints(skeleton);
    ARRAY(int) loose = {0};
    ARRAY_FOREACH(node, scene->order) {
        if (node_joints[*node] == NONE && moves_skin(skeleton, *node) &&
            !scene_is_under(scene, skeleton->nodes[JOINT_HIPS], *node) &&
            (loose.count == 0 || !scene_is_under(scene, *node, loose.items[loose.count - 1]))) {
            ARRAY_PUSH(loose, *node);
        }
    }
    int left_behind = NONE;
    ARRAY_FOREACH(node, loose) {
        int joint = node - loose.items < MOST_REPARENTED
                        ? joint_near(skeleton, skin_centre(skeleton->skins[*node]))
                        : NONE;
        if (joint == NONE || !scene_reparent(scene, *node, skeleton->nodes[joint])) {
            left_behind = left_behind == NONE ? *node : left_behind;
        }
    }
    free(loose.items);
    if (left_behind != NONE) {
        const char *name = scene->nodes[left_behind].name;
        report_add(gltf->report, PATH_OF(gltf->nodes, left_behind),
                   "\"%s\", and any bone like it, will stay behind when the body moves: it hangs "
                   "from no joint; export the whole rig, or give it a parent",
                   excerpt(name ? name : "").text);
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

/* A pose only rotates joints, so a hand cannot be moved to a place without its whole arm. A bust
 * may have no arms, and a head alone no hips. */
static void warn_of_missing_joints(const Skeleton *skeleton, Report *report) {
    const char *advice = "if the model has one, name it with --overrides";
    bool has_limbs = skeleton_has(skeleton, JOINT_LEFT_LEG);
    for (Side side = SIDE_LEFT; side <= SIDE_RIGHT; side++) {
        int arm = first_arm_joint(side);
        int lacking = NONE;
        bool is_expected = skeleton_has(skeleton, first_leg_joint(side));
        for (int joint = arm + ARM_HAND; joint >= arm + ARM_UPPER; joint--) {
            lacking = skeleton_has(skeleton, joint) ? lacking : joint;
            is_expected |= skeleton_has(skeleton, joint);
        }
        if (is_expected && lacking != NONE) {
            report_add(report, NULL, "%s will not %s as gestures ask, because there is no %s; %s",
                       joint_table[arm + ARM_HAND].name,
                       lacking == arm + ARM_HAND ? "turn" : "reach", joint_table[lacking].name,
                       advice);
        }
        has_limbs |= is_expected;
    }
    if (has_limbs && !skeleton_has(skeleton, JOINT_HEAD)) {
        report_add(report, NULL, "the character cannot nod or look, because there is no head; %s",
                   advice);
    }
}

void skeleton_repair(Skeleton *skeleton) {
    const Gltf *gltf = skeleton->scene->gltf;
    reparent_twins(skeleton);
    prune(skeleton, gltf);
    reparent_joints(skeleton, gltf);
    reparent_loose_skin(skeleton, gltf);
    warn_of_missing_joints(skeleton, gltf->report);
}
