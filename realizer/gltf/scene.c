#include "realizer/gltf/scene.h"

#include <assert.h>
#include <cglm/struct/affine.h>
#include <string.h>

enum { MAX_DEPTH = 500 };

static const float largest_number = 1e9F; /* so that squares of distances stay finite */

Matrix trs_to_matrix(Trs trs) {
    return glms_scale(glms_quat_rotate(glms_translate_make(trs.position), trs.rotation), trs.size);
}

Trs trs_from_matrix(Matrix matrix, Vector size) {
    Vector x_axis = unit(scale(glms_vec3(matrix.col[0]), size.x));
    Vector y_axis = unit(scale(glms_vec3(matrix.col[1]), size.y));
    return (Trs){glms_vec3(matrix.col[3]), glms_quat_normalize(rotation_from_axes(x_axis, y_axis)),
                 size};
}

/* Leaves `numbers` as they are if the key is absent. */
static bool read_numbers(Gltf *gltf, int node, const char *key, float *numbers, int count) {
    const cJSON *array = member(gltf->nodes.items[node], key);
    bool valid = !array || (cJSON_IsArray(array) && cJSON_GetArraySize(array) == count);
    for (const cJSON *item = array ? array->child : NULL; valid && item; item = item->next) {
        valid = fabs(cJSON_GetNumberValue(item)) < largest_number;
        *numbers++ = valid ? (float)item->valuedouble : 0;
    }
    return valid || gltf_fail(gltf, PATH_KEY(PATH_OF(gltf->nodes, node), key),
                              "expected %d numbers, each smaller than %g", count, largest_number);
}

/* `mirror` says which axes to reverse if the transform is a reflection. */
static Rotation rotation_of(Matrix transform, Vector mirror) {
    mat3s axes = glms_mat4_pick3(transform);
    Vector x_axis = unit(axes.col[0]);
    Vector y_axis = unit(axes.col[1]);
    if (dot(cross(x_axis, y_axis), axes.col[2]) < 0) {
        x_axis = scale(x_axis, mirror.x);
        y_axis = scale(y_axis, mirror.y);
    }
    return glms_quat_normalize(rotation_from_axes(x_axis, y_axis));
}

static bool read_local(Gltf *gltf, int node, Matrix *local, Trs *trs) {
    if (member(gltf->nodes.items[node], "matrix")) {
        float numbers[16] = {0};
        bool valid = read_numbers(gltf, node, "matrix", numbers, 16);
        memcpy(local, numbers, sizeof numbers);
        Vector size = glms_decompose_scalev(*local);
        *trs = trs_from_matrix(*local, glms_mat4_det(*local) < 0 ? mirrored(size) : size);
        return valid;
    }
    *trs = (Trs){.rotation = IDENTITY_ROTATION, .size = VECTOR(1, 1, 1)};
    bool valid = read_numbers(gltf, node, "translation", trs->position.raw, 3) &&
                 read_numbers(gltf, node, "rotation", trs->rotation.raw, 4) &&
                 read_numbers(gltf, node, "scale", trs->size.raw, 3);
    trs->rotation = glms_quat_normalize(trs->rotation);
    *local = trs_to_matrix(*trs);
    return valid;
}

static bool is_in_range(Matrix transform) {
    bool in_range = true;
    for (int column = 0; column < 4; column++) {
        in_range &= glms_vec4_norm(transform.col[column]) < largest_number;
    }
    return in_range;
}

static bool read_node(Scene *scene, int index, int parent) {
    Gltf *gltf = scene->gltf;
    const cJSON *json = gltf->nodes.items[index];
    const Path *path = PATH_OF(gltf->nodes, index);
    const Node *above =
        parent == NONE ? &(Node){.world = glms_mat4_identity()} : &scene->nodes[parent];
    Matrix local;
    Trs trs;
    if (!read_local(gltf, index, &local, &trs)) {
        return false;
    }
    Node *node = &scene->nodes[index];
    *node = (Node){
        .name = text_member(json, "name"),
        .parent = parent,
        .mesh = gltf_reference(gltf, json, path, "mesh", &gltf->meshes),
        .skin = gltf_reference(gltf, json, path, "skin", &gltf->skins),
        .depth = above->depth + 1,
        .in_file = trs,
        .world = glms_mat4_mul(above->world, local),
        /* A rotation transforms under a mirror M as it does under the rotation -M. */
        .parent_rotation = rotation_of(above->world, VECTOR(-1, -1, -1)),
    };
    /* three.js decomposes a mirroring matrix by reversing X. */
    Rotation rotation =
        member(json, "matrix") ? rotation_of(local, VECTOR(-1, 1, 1)) : trs.rotation;
    node->world_rotation = compose(node->parent_rotation, rotation);
    if (node->depth > MAX_DEPTH) {
        return gltf_fail(gltf, path, "the nodes are nested past the limit of %d", MAX_DEPTH);
    }
    return is_in_range(node->world)
               ? !gltf->has_failed
               : gltf_fail(gltf, path, "the node's place or scale is too large");
}

static bool read_children(Scene *scene, const cJSON *children, const Path *path, int parent) {
    Gltf *gltf = scene->gltf;
    const cJSON *child = NULL;
    cJSON_ArrayForEach(child, children) {
        int index = index_below(child, scene->count);
        if (index == NONE) {
            return gltf_fail(gltf, path, "this lists a node that the file does not have");
        }
        if (scene->nodes[index].depth > 0) {
            return gltf_fail(gltf, path, "node %d has two parents, or is its own ancestor", index);
        }
        if (!read_node(scene, index, parent)) {
            return false;
        }
        scene->nodes[index].begin = (int)scene->order.count;
        ARRAY_PUSH(scene->order, index);
        if (!read_children(scene, member(gltf->nodes.items[index], "children"),
                           PATH_KEY(PATH_OF(gltf->nodes, index), "children"), index)) {
            return false;
        }
        scene->nodes[index].end = (int)scene->order.count;
    }
    return true;
}

static bool mark_skin_joints(Gltf *gltf, Scene *scene) {
    for (int skin = 0; skin < gltf->skins.count; skin++) {
        const cJSON *joint = NULL;
        cJSON_ArrayForEach(joint, member(gltf->skins.items[skin], "joints")) {
            int index = index_below(joint, scene->count);
            if (index == NONE) {
                return gltf_fail(gltf, PATH_KEY(PATH_OF(gltf->skins, skin), "joints"),
                                 "this lists a node that the file does not have");
            }
            scene->nodes[index].is_skin_joint = true;
        }
    }
    return true;
}

bool scene_read(Gltf *gltf, Scene *scene) {
    *scene = (Scene){gltf, gltf_allocate(gltf, gltf->nodes.count, sizeof(Node)),
                     .count = gltf->nodes.count};
    int chosen = gltf_reference(gltf, gltf->root, NULL, "scene", &gltf->scenes);
    if (gltf->scenes.count == 0) {
        return gltf_fail(gltf, NULL, "the file has no scene, so there is nothing to draw");
    }
    chosen = chosen == NONE ? 0 : chosen;
    return read_children(scene, member(gltf->scenes.items[chosen], "nodes"),
                         PATH_KEY(PATH_OF(gltf->scenes, chosen), "nodes"), NONE) &&
           mark_skin_joints(gltf, scene) && !gltf->has_failed;
}

void scene_clear(Scene *scene) {
    free(scene->order.items);
    free(scene->reparentings.items);
}

int scene_first_child(const Scene *scene, int node) {
    const Node *parent = &scene->nodes[node];
    return parent->begin + 1 < parent->end ? scene->order.items[parent->begin + 1] : NONE;
}

/* Returns false if `local` has a shear, which glTF cannot express. */
static bool decompose_reparenting(Matrix local, BmlReparenting *parts) {
    const float most_shear = 0.01F;
    Rotation rotation = rotation_of(local, VECTOR(-1, 1, 1));
    memcpy(parts->position, local.col[3].raw, sizeof parts->position);
    memcpy(parts->rotation, rotation.raw, sizeof parts->rotation);
    bool is_square = is_in_range(local);
    for (int axis = 0; axis < 3; axis++) {
        Vector column = rotate(inverse(rotation), glms_vec3(local.col[axis]));
        parts->scale[axis] = column.raw[axis];
        column.raw[axis] = 0;
        is_square &= magnitude(column) < most_shear * fabsf(parts->scale[axis]);
    }
    return is_square;
}

/* Moves the node's range of `order` to the end of its new parent's range. */
static void reorder(Scene *scene, const Node *moved) {
    int *old = memory_allocate_array(scene->order.count, sizeof(int));
    memcpy(old, scene->order.items, scene->order.count * sizeof(int));
    int *next = scene->order.items;
    for (int at = 0; at < (int)scene->order.count; at++) {
        if (at < moved->begin || at >= moved->end) {
            *next++ = old[at];
        }
        if (at + 1 == scene->nodes[moved->parent].end) {
            next = mempcpy(next, old + moved->begin,
                           (size_t)(moved->end - moved->begin) * sizeof(int));
        }
    }
    assert(next == scene->order.items + scene->order.count);
    free(old);
}

static void renumber(Scene *scene) {
    for (int at = 0; at < (int)scene->order.count; at++) {
        Node *node = &scene->nodes[scene->order.items[at]];
        node->begin = at;
        node->end = at + 1;
        node->depth = node->parent == NONE ? 1 : scene->nodes[node->parent].depth + 1;
    }
    for (size_t at = scene->order.count; at-- > 0;) {
        const Node *node = &scene->nodes[scene->order.items[at]];
        if (node->parent != NONE && scene->nodes[node->parent].end < node->end) {
            scene->nodes[node->parent].end = node->end;
        }
    }
}

bool scene_reparent(Scene *scene, int node, int parent) {
    assert(scene_has(scene, node) && scene_has(scene, parent));
    Node *moved = &scene->nodes[node];
    Matrix above = scene->nodes[parent].world;
    BmlReparenting change = {.node = node, .parent = parent};
    if (node == parent || scene_is_under(scene, parent, node) ||
        !decompose_reparenting(glms_mat4_mul(glms_mat4_inv(above), moved->world), &change)) {
        return false;
    }
    moved->parent = parent;
    moved->parent_rotation = rotation_of(above, VECTOR(-1, -1, -1));
    moved->world_rotation = compose(moved->parent_rotation, rotation_from(change.rotation));
    reorder(scene, moved);
    renumber(scene);
    assert(scene_is_under(scene, node, parent));
    ARRAY_PUSH(scene->reparentings, change);
    return true;
}

static void move_span(Scene *scene, int from, int until, Matrix motion, Rotation turn) {
    for (int at = from; at < until; at++) {
        Node *node = &scene->nodes[scene->order.items[at]];
        node->world = glms_mat4_mul(motion, node->world);
        node->parent_rotation = compose(turn, node->parent_rotation);
        node->world_rotation = compose(turn, node->world_rotation);
    }
}

void scene_rotate_node(Scene *scene, int node, Rotation turn) {
    assert(scene_has(scene, node));
    Node *turned = &scene->nodes[node];
    Rotation parent_rotation = turned->parent_rotation;
    Vector pivot = scene_position(scene, node);
    Matrix motion = glms_translate_make(subtract(pivot, rotate(turn, pivot)));
    move_span(scene, turned->begin, turned->end, glms_quat_rotate(motion, turn), turn);
    turned->parent_rotation = parent_rotation;
}

void scene_transform(Scene *scene, float factor, Rotation turn, Vector shift) {
    Matrix motion = glms_scale_uni(glms_quat_rotate(glms_translate_make(shift), turn), factor);
    move_span(scene, 0, (int)scene->order.count, motion, turn);
}
