/* A client reparents the limbs that hang from the wrong node. A file keeps its tree, for the sake
 * of its other animations and of its maker's tools, and such a limb gets keys that carry it along.
 */
#include "realizer/export/gltf/model.h"

#include <cglm/struct/affine.h>
#include <string.h>

typedef struct {
    Vector position;
    Rotation rotation;
    Vector size;
} Parts;

/* A node as a client has it, after any reparenting. */
typedef struct {
    int parent, joint; /* or NONE */
    Parts rest;
    bool is_reparented;
    Vector own_size; /* in the file */
} Posable;

typedef struct {
    const BmlAvatar *avatar;
    Posable *nodes;
} Puppet;

static Rotation rotation_from(const float numbers[4]) {
    return (Rotation){{numbers[0], numbers[1], numbers[2], numbers[3]}};
}

static Matrix put_together(Parts parts) {
    return glms_scale(glms_quat_rotate(glms_translate_make(parts.position), parts.rotation),
                      parts.size);
}

/* The signs of `size` say which axes are mirrored. */
static Parts take_apart(Matrix transform, Vector size) {
    Vector x_axis = unit(scale(glms_vec3(transform.col[0]), size.x));
    Vector y_axis = unit(scale(glms_vec3(transform.col[1]), size.y));
    return (Parts){glms_vec3(transform.col[3]), glms_quat_normalize(frame_of(x_axis, y_axis)),
                   size};
}

/* scene_read has checked the length. */
static void read_numbers(const cJSON *node, const char *key, float *numbers) {
    const cJSON *item = NULL;
    cJSON_ArrayForEach(item, member(node, key)) {
        *numbers++ = (float)item->valuedouble;
    }
}

static Parts read_parts(const cJSON *node) {
    if (member(node, "matrix")) {
        float numbers[16] = {0};
        Matrix matrix;
        read_numbers(node, "matrix", numbers);
        memcpy(&matrix, numbers, sizeof matrix);
        Vector size = glms_decompose_scalev(matrix);
        return take_apart(matrix, glms_mat4_det(matrix) < 0 ? mirrored(size) : size);
    }
    Parts parts = {.rotation = IDENTITY_ROTATION, .size = VECTOR(1, 1, 1)};
    read_numbers(node, "translation", parts.position.raw);
    read_numbers(node, "rotation", parts.rotation.raw);
    read_numbers(node, "scale", parts.size.raw);
    parts.rotation = glms_quat_normalize(parts.rotation);
    return parts;
}

void model_replace_matrix(cJSON *node) {
    if (member(node, "matrix")) {
        Parts parts = read_parts(node);
        cJSON_DeleteItemFromObjectCaseSensitive(node, "matrix");
        json_set(node, "translation", cJSON_CreateFloatArray(parts.position.raw, 3));
        json_set(node, "rotation", cJSON_CreateFloatArray(parts.rotation.raw, 4));
        json_set(node, "scale", cJSON_CreateFloatArray(parts.size.raw, 3));
    }
}

static Puppet puppet_create(const Gltf *gltf, const Scene *scene, const BmlAvatar *avatar) {
    Posable *nodes = memory_allocate_array((size_t)scene->count, sizeof(Posable));
    ARRAY_FOREACH(node, scene->order) {
        Parts rest = read_parts(gltf->nodes.items[*node]);
        nodes[*node] = (Posable){scene->nodes[*node].parent, NONE, rest, .own_size = rest.size};
    }
    size_t count = 0;
    const BmlReparenting *changes = bml_avatar_reparentings(avatar, &count);
    for (size_t i = 0; i < count; i++) {
        Posable *node = &nodes[changes[i].node];
        node->parent = changes[i].parent;
        node->is_reparented = true;
        node->rest.rotation = rotation_from(changes[i].rotation);
        memcpy(node->rest.position.raw, changes[i].position, sizeof(Vector));
        memcpy(node->rest.size.raw, changes[i].scale, sizeof(Vector));
    }
    for (int joint = 0; joint < JOINT_COUNT; joint++) {
        int node = bml_avatar_bone(avatar, joint).node;
        if (node != NONE) {
            nodes[node].joint = joint;
        }
    }
    return (Puppet){avatar, nodes};
}

static Matrix posed_world(const Puppet *puppet, int node, const Snapshot *frame);

/* From the rig's space into that of the hips' parent. */
static Vector hips_shift(const Puppet *puppet, int parent, const Snapshot *frame) {
    BmlPlacement placement = bml_avatar_placement(puppet->avatar);
    Vector in_scene =
        scale(rotate(inverse(rotation_from(placement.rotation)), frame->hips), 1 / placement.scale);
    return glms_mat4_mulv3(glms_mat4_inv(posed_world(puppet, parent, frame)), in_scene, 0);
}

static Parts posed(const Puppet *puppet, int index, const Snapshot *frame) {
    const Posable *node = &puppet->nodes[index];
    Parts parts = node->rest;
    if (node->joint != NONE) {
        BmlBone bone = bml_avatar_bone(puppet->avatar, node->joint);
        parts.rotation = compose(compose(rotation_from(bone.before), frame->joints[node->joint]),
                                 rotation_from(bone.after));
    }
    if (node->joint == JOINT_HIPS) {
        parts.position = add(parts.position, hips_shift(puppet, node->parent, frame));
    }
    return parts;
}

/* In the model's scene, which is NONE. */
static Matrix posed_world(const Puppet *puppet, int node, const Snapshot *frame) {
    return node == NONE ? glms_mat4_identity()
                        : glms_mat4_mul(posed_world(puppet, puppet->nodes[node].parent, frame),
                                        put_together(posed(puppet, node, frame)));
}

/* `parent` is the node's in the file. */
static Parts posed_under(const Puppet *puppet, int node, int parent, const Snapshot *frame) {
    if (!puppet->nodes[node].is_reparented) {
        return posed(puppet, node, frame);
    }
    return take_apart(glms_mat4_mul(glms_mat4_inv(posed_world(puppet, parent, frame)),
                                    posed_world(puppet, node, frame)),
                      puppet->nodes[node].own_size);
}

static void animate_node(const Puppet *puppet, int node, int parent, const Take *take,
                         Animator *animator) {
    Rotation *rotations = memory_allocate_array(take->frames.count, sizeof(Rotation));
    Vector *positions = memory_allocate_array(take->frames.count, sizeof(Vector));
    for (size_t i = 0; i < take->frames.count; i++) {
        Parts parts = posed_under(puppet, node, parent, &take->frames.items[i]);
        rotations[i] = parts.rotation;
        positions[i] = parts.position;
    }
    animator_turn(animator, node, rotations);
    if (puppet->nodes[node].is_reparented || puppet->nodes[node].joint == JOINT_HIPS) {
        animator_move(animator, node, positions);
    } else {
        free(positions);
    }
}

void model_animate_bones(const Gltf *gltf, const Scene *scene, const Take *take,
                         Animator *animator) {
    Puppet puppet = puppet_create(gltf, scene, take->avatar);
    ARRAY_FOREACH(node, scene->order) {
        if (puppet.nodes[*node].joint != NONE || puppet.nodes[*node].is_reparented) {
            model_replace_matrix((cJSON *)gltf->nodes.items[*node]);
            animate_node(&puppet, *node, scene->nodes[*node].parent, take, animator);
        }
    }
    free(puppet.nodes);
}
