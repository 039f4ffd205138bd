/* VRMC_vrm_animation 1.0. Its nodes have no rest rotations, so they take normalized ones as they
 * are. */
#include "realizer/export/gltf/animator.h"

static const char extension_name[] = "VRMC_vrm_animation";

typedef struct {
    const Take *take;
    Builder builder;
    Animator animator;
    cJSON *roots; /* of the scene */
} Writing;

/* `siblings` is its parent's list of children. */
static int add_node(Writing *writing, cJSON *siblings, const char *name, cJSON *node) {
    cJSON_AddStringToObject(node, "name", name);
    int index = builder_append(&writing->builder, "nodes", node);
    cJSON_AddItemToArray(siblings, cJSON_CreateNumber(index));
    return index;
}

static void refer_to_node(cJSON *map, const char *key, int node) {
    cJSON_AddNumberToObject(cJSON_AddObjectToObject(map, key), "node", node);
}

/* A joint's, or the gaze's for NONE. */
static void turn_node(Writing *writing, int node, int joint) {
    const Take *take = writing->take;
    Rotation *rotations = memory_allocate_array(take->frames.count, sizeof(Rotation));
    for (size_t i = 0; i < take->frames.count; i++) {
        const Snapshot *frame = &take->frames.items[i];
        rotations[i] = joint == NONE ? frame->gaze : frame->joints[joint];
    }
    animator_turn(&writing->animator, node, rotations);
}

static void move_hips(Writing *writing, int node, Vector rest) {
    const Take *take = writing->take;
    Vector *positions = memory_allocate_array(take->frames.count, sizeof(Vector));
    for (size_t i = 0; i < take->frames.count; i++) {
        positions[i] = add(rest, take->frames.items[i].hips);
    }
    animator_move(&writing->animator, node, positions);
}

/* The format forbids the eyes' bones, and has lookAt for them. */
static void add_humanoid(Writing *writing, cJSON *bones) {
    cJSON *nodes[JOINT_COUNT] = {0};
    for (int joint = 0; joint < JOINT_COUNT; joint++) {
        if (joint == JOINT_LEFT_EYE || joint == JOINT_RIGHT_EYE) {
            continue;
        }
        JointInfo info = joint_table[joint];
        Vector offset = rig_offset(take_rig(writing->take), joint, info.parent);
        nodes[joint] = cJSON_CreateObject();
        cJSON_AddItemToObject(nodes[joint], "translation", cJSON_CreateFloatArray(offset.raw, 3));
        cJSON *siblings =
            info.parent == NONE ? writing->roots : json_list(nodes[info.parent], "children");
        int node = add_node(writing, siblings, info.name, nodes[joint]);
        refer_to_node(bones, info.name, node);
        turn_node(writing, node, joint);
        if (joint == JOINT_HIPS) {
            move_hips(writing, node, offset);
        }
    }
}

/* A weight is the X of a node. */
static void add_expression(Writing *writing, cJSON *map, Expressions set, int index) {
    ArkitName shape = arkit_name(index);
    const char *name = set == EXPRESSIONS_ARKIT ? shape.text : presets[index].name;
    const Take *take = writing->take;
    Vector *positions = memory_allocate_array(take->frames.count, sizeof(Vector));
    for (size_t i = 0; i < take->frames.count; i++) {
        const Snapshot *frame = &take->frames.items[i];
        positions[i].x = set == EXPRESSIONS_ARKIT ? frame->arkit[index] : frame->presets[index];
    }
    int node = add_node(writing, writing->roots, name, cJSON_CreateObject());
    refer_to_node(map, name, node);
    animator_move(&writing->animator, node, positions);
}

static void add_expressions(Writing *writing, cJSON *expressions) {
    const Take *take = writing->take;
    if (take->expressions & EXPRESSIONS_PRESETS) {
        cJSON *map = cJSON_AddObjectToObject(expressions, "preset");
        for (int i = 0; i < PRESET_COUNT; i++) {
            if (!presets[i].is_gaze) {
                add_expression(writing, map, EXPRESSIONS_PRESETS, i);
            }
        }
    }
    if (take->expressions & EXPRESSIONS_ARKIT) {
        cJSON *map = cJSON_AddObjectToObject(expressions, "custom");
        for (int i = 0; i < ARKIT_COUNT; i++) {
            add_expression(writing, map, EXPRESSIONS_ARKIT, i);
        }
    }
}

static void add_gaze(Writing *writing, cJSON *extension) {
    int node = add_node(writing, writing->roots, "lookAt", cJSON_CreateObject());
    refer_to_node(extension, "lookAt", node);
    turn_node(writing, node, NONE);
}

void vrma_write(const Take *take, FILE *out, Report *errors) {
    cJSON *root = cJSON_CreateObject();
    cJSON *asset = cJSON_AddObjectToObject(root, "asset");
    cJSON_AddStringToObject(asset, "version", "2.0");
    cJSON_AddStringToObject(asset, "generator", "bmld " BMLD_VERSION);
    cJSON_AddItemToArray(json_list(root, "extensionsUsed"), cJSON_CreateString(extension_name));
    cJSON *extension =
        cJSON_AddObjectToObject(cJSON_AddObjectToObject(root, "extensions"), extension_name);
    cJSON_AddStringToObject(extension, "specVersion", "1.0");

    cJSON *scene = cJSON_CreateObject();
    Writing writing = {take, {.root = root}, .roots = json_list(scene, "nodes")};
    cJSON_AddNumberToObject(root, "scene", builder_append(&writing.builder, "scenes", scene));
    writing.animator = animator_begin(&writing.builder, take);
    cJSON *humanoid = cJSON_AddObjectToObject(extension, "humanoid");
    add_humanoid(&writing, cJSON_AddObjectToObject(humanoid, "humanBones"));
    add_expressions(&writing, cJSON_AddObjectToObject(extension, "expressions"));
    add_gaze(&writing, extension);
    animator_end(&writing.animator);
    builder_finish(&writing.builder, out, errors);
    cJSON_Delete(root);
}
