#include "realizer/avatar/gltf/scene.h"

#include <cglm/struct/affine.h>
#include <string.h>

enum { MAX_DEPTH = 500 };

static const float farthest = 1e9F; /* so that squares of distances stay finite */

typedef struct {
    Gltf *gltf;
    Scene *scene;
} Reading;

/* Leaves `numbers` as they are if the key is absent. */
static bool read_numbers(Gltf *gltf, int node, const char *key, float *numbers, int count) {
    const cJSON *array = member(gltf->nodes.items[node], key);
    bool valid = !array || (cJSON_IsArray(array) && cJSON_GetArraySize(array) == count);
    for (const cJSON *item = array ? array->child : NULL; valid && item; item = item->next) {
        valid = fabs(cJSON_GetNumberValue(item)) < farthest;
        *numbers++ = valid ? (float)item->valuedouble : 0;
    }
    return valid || gltf_fail(gltf, PATH_KEY(PATH_OF(gltf->nodes, node), key),
                              "expected %d numbers, each smaller than %g", count, farthest);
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
    return glms_quat_normalize(frame_of(x_axis, y_axis));
}

static bool read_local(Gltf *gltf, int node, Matrix *local, Rotation *rotation) {
    Vector translation = {0};
    Vector size = VECTOR(1, 1, 1);
    *rotation = IDENTITY_ROTATION;
    *local = glms_mat4_identity();
    if (member(gltf->nodes.items[node], "matrix")) {
        float numbers[16] = {0};
        bool valid = read_numbers(gltf, node, "matrix", numbers, 16);
        memcpy(local, numbers, sizeof numbers);
        *rotation = rotation_of(*local, VECTOR(-1, 1, 1)); /* as three.js takes a mirror apart */
        return valid;
    }
    if (!read_numbers(gltf, node, "translation", translation.raw, 3) ||
        !read_numbers(gltf, node, "rotation", rotation->raw, 4) ||
        !read_numbers(gltf, node, "scale", size.raw, 3)) {
        return false;
    }
    *rotation = glms_quat_normalize(*rotation);
    *local = glms_scale(glms_quat_rotate(glms_translate_make(translation), *rotation), size);
    return true;
}

static bool is_near(Matrix transform) {
    bool near = true;
    for (int column = 0; column < 4; column++) {
        near &= glms_vec4_norm(transform.col[column]) < farthest;
    }
    return near;
}

static bool read_node(Reading reading, int index, int parent) {
    Gltf *gltf = reading.gltf;
    const cJSON *json = gltf->nodes.items[index];
    const Path *path = PATH_OF(gltf->nodes, index);
    const Node *above =
        parent == NONE ? &(Node){.world = glms_mat4_identity()} : &reading.scene->nodes[parent];
    Matrix local;
    Rotation rotation;
    if (!read_local(gltf, index, &local, &rotation)) {
        return false;
    }
    Node *node = &reading.scene->nodes[index];
    *node = (Node){
        .name = text_member(json, "name"),
        .parent = parent,
        .mesh = gltf_reference(gltf, json, path, "mesh", &gltf->meshes),
        .skin = gltf_reference(gltf, json, path, "skin", &gltf->skins),
        .depth = above->depth + 1,
        .world = glms_mat4_mul(above->world, local),
        /* Seen through a mirror M, a turn is the same as through the rotation -M. */
        .outer = rotation_of(above->world, VECTOR(-1, -1, -1)),
    };
    node->inner = compose(node->outer, rotation);
    if (node->depth > MAX_DEPTH) {
        return gltf_fail(gltf, path, "the nodes are nested past the limit of %d", MAX_DEPTH);
    }
    return is_near(node->world) ? !gltf->has_failed
                                : gltf_fail(gltf, path, "the node's place or scale is too large");
}

static bool read_children(Reading reading, const cJSON *children, const Path *path, int parent) {
    Scene *scene = reading.scene;
    const cJSON *child = NULL;
    cJSON_ArrayForEach(child, children) {
        int index = index_below(child, scene->count);
        if (index == NONE) {
            return gltf_fail(reading.gltf, path, "this lists a node that the file does not have");
        }
        if (scene->nodes[index].depth > 0) {
            return gltf_fail(reading.gltf, path, "node %d has two parents, or is its own ancestor",
                             index);
        }
        if (!read_node(reading, index, parent)) {
            return false;
        }
        scene->nodes[index].place = (int)scene->order.count;
        ARRAY_PUSH(scene->order, index);
        if (!read_children(reading, member(reading.gltf->nodes.items[index], "children"),
                           PATH_KEY(PATH_OF(reading.gltf->nodes, index), "children"), index)) {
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
    *scene = (Scene){memory_allocate_array((size_t)gltf->nodes.count, sizeof(Node)),
                     .count = gltf->nodes.count};
    int chosen = gltf_reference(gltf, gltf->root, NULL, "scene", &gltf->scenes);
    if (gltf->scenes.count == 0) {
        return gltf_fail(gltf, NULL, "the file has no scene, so there is nothing to draw");
    }
    chosen = chosen == NONE ? 0 : chosen;
    return read_children((Reading){gltf, scene}, member(gltf->scenes.items[chosen], "nodes"),
                         PATH_KEY(PATH_OF(gltf->scenes, chosen), "nodes"), NONE) &&
           mark_skin_joints(gltf, scene) && !gltf->has_failed;
}

void scene_clear(Scene *scene) {
    free(scene->nodes);
    free(scene->order.items);
    free(scene->reparentings.items);
}

int scene_first_child(const Scene *scene, int node) {
    const Node *parent = &scene->nodes[node];
    return parent->place + 1 < parent->end ? scene->order.items[parent->place + 1] : NONE;
}

/* Returns whether a position, a rotation and a scale can make up `local`. */
static bool take_apart(Matrix local, BmlReparenting *parts) {
    const float most_shear = 0.01F;
    Rotation rotation = rotation_of(local, VECTOR(-1, 1, 1));
    memcpy(parts->position, local.col[3].raw, sizeof parts->position);
    memcpy(parts->rotation, rotation.raw, sizeof parts->rotation);
    bool is_square = is_near(local);
    for (int axis = 0; axis < 3; axis++) {
        Vector column = rotate(inverse(rotation), glms_vec3(local.col[axis]));
        parts->scale[axis] = column.raw[axis];
        column.raw[axis] = 0;
        is_square &= magnitude(column) < most_shear * fabsf(parts->scale[axis]);
    }
    return is_square;
}

/* Makes the node's span the last of those under its parent, which is set already. */
static void reorder(Scene *scene, const Node *moved) {
    int *old = memory_allocate_array(scene->order.count, sizeof(int));
    memcpy(old, scene->order.items, scene->order.count * sizeof(int));
    int *next = scene->order.items;
    for (int place = 0; place < (int)scene->order.count; place++) {
        if (place < moved->place || place >= moved->end) {
            *next++ = old[place];
        }
        if (place + 1 == scene->nodes[moved->parent].end) {
            next = mempcpy(next, old + moved->place,
                           (size_t)(moved->end - moved->place) * sizeof(int));
        }
    }
    free(old);
}

static void renumber(Scene *scene) {
    for (int place = 0; place < (int)scene->order.count; place++) {
        Node *node = &scene->nodes[scene->order.items[place]];
        node->place = place;
        node->end = place + 1;
        node->depth = node->parent == NONE ? 1 : scene->nodes[node->parent].depth + 1;
    }
    for (size_t place = scene->order.count; place-- > 0;) {
        const Node *node = &scene->nodes[scene->order.items[place]];
        if (node->parent != NONE && scene->nodes[node->parent].end < node->end) {
            scene->nodes[node->parent].end = node->end;
        }
    }
}

bool scene_reparent(Scene *scene, int node, int parent) {
    Node *moved = &scene->nodes[node];
    Matrix above = scene->nodes[parent].world;
    BmlReparenting change = {.node = node, .parent = parent};
    if (node == parent || scene_is_under(scene, parent, node) ||
        !take_apart(glms_mat4_mul(glms_mat4_inv(above), moved->world), &change)) {
        return false;
    }
    moved->parent = parent;
    moved->outer = rotation_of(above, VECTOR(-1, -1, -1));
    moved->inner = compose(moved->outer, glms_quat_init(change.rotation[0], change.rotation[1],
                                                        change.rotation[2], change.rotation[3]));
    reorder(scene, moved);
    renumber(scene);
    ARRAY_PUSH(scene->reparentings, change);
    return true;
}

static void move_span(Scene *scene, int from, int until, Matrix motion, Rotation turn) {
    for (int place = from; place < until; place++) {
        Node *node = &scene->nodes[scene->order.items[place]];
        node->world = glms_mat4_mul(motion, node->world);
        node->outer = compose(turn, node->outer);
        node->inner = compose(turn, node->inner);
    }
}

void scene_turn_node(Scene *scene, int node, Rotation turn) {
    Node *turned = &scene->nodes[node];
    Rotation outer = turned->outer;
    Vector pivot = scene_position(scene, node);
    Matrix motion = glms_translate_make(subtract(pivot, rotate(turn, pivot)));
    move_span(scene, turned->place, turned->end, glms_quat_rotate(motion, turn), turn);
    turned->outer = outer;
}

void scene_place(Scene *scene, float factor, Rotation turn, Vector shift) {
    Matrix motion = glms_scale_uni(glms_quat_rotate(glms_translate_make(shift), turn), factor);
    move_span(scene, 0, (int)scene->order.count, motion, turn);
}
