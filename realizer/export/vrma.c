/* VRMC_vrm_animation 1.0. Its nodes have no rest rotations, so they take normalized rotations
 * unchanged. */
#include "realizer/export/gltf_builder.h"

static const char extension_name[] = "VRMC_vrm_animation";

/* Adds a node to `siblings`, its parent's list of children, and names it in `map`. */
static int add_node(Builder *builder, cJSON *siblings, cJSON *map, const char *name, cJSON *node) {
    cJSON_AddStringToObject(node, "name", name);
    int index = builder_append(builder, "nodes", node);
    cJSON_AddItemToArray(siblings, cJSON_CreateNumber(index));
    cJSON_AddNumberToObject(cJSON_AddObjectToObject(map, name), "node", index);
    return index;
}

/* The format forbids the eyes' bones, and has lookAt for them. */
static void add_humanoid(Builder *builder, cJSON *roots, cJSON *bones) {
    const BmlTake *take = builder->take;
    cJSON *nodes[JOINT_COUNT] = {0};
    for (int joint = 0; joint < JOINT_COUNT; joint++) {
        if (joint == JOINT_LEFT_EYE || joint == JOINT_RIGHT_EYE) {
            continue;
        }
        JointInfo info = joint_table[joint];
        Vector offset = rest_offset(take->avatar->rig, joint);
        nodes[joint] = cJSON_CreateObject();
        cJSON_AddItemToObject(nodes[joint], "translation", cJSON_CreateFloatArray(offset.raw, 3));
        cJSON *siblings = info.parent == NONE ? roots : json_list(nodes[info.parent], "children");
        int node = add_node(builder, siblings, bones, info.name, nodes[joint]);
        for (size_t i = 0; i < take->frames.count; i++) {
            builder->rotations[i] = take->frames.items[i].joints[joint];
            builder->positions[i] = add(offset, take->frames.items[i].hips);
        }
        builder_animate_rotation(builder, node);
        if (joint == JOINT_HIPS) {
            builder_animate_position(builder, node);
        }
    }
}

/* The format stores a weight as the X of a node's translation. Gaze has no expressions. */
static void add_expressions(Builder *builder, cJSON *roots, cJSON *expressions, Expressions set) {
    const BmlTake *take = builder->take;
    if (!(take->options.expressions & set)) {
        return;
    }
    bool is_arkit = set == EXPRESSIONS_ARKIT;
    cJSON *map = cJSON_AddObjectToObject(expressions, is_arkit ? "custom" : "preset");
    int count = is_arkit ? ARKIT_COUNT : PRESET_COUNT - GAZE_PRESET_COUNT;
    for (int index = 0; index < count; index++) {
        for (size_t i = 0; i < take->frames.count; i++) {
            const TakeFrame *frame = &take->frames.items[i];
            builder->positions[i] =
                VECTOR(is_arkit ? frame->arkit[index] : frame->presets[index], 0, 0);
        }
        ArkitName shape = arkit_name(index);
        const char *name = is_arkit ? shape.text : take->presets.weights.items[index].name;
        builder_animate_position(builder,
                                 add_node(builder, roots, map, name, cJSON_CreateObject()));
    }
}

void vrma_write(BmlTake *take, FILE *out) {
    cJSON *root = cJSON_CreateObject();
    cJSON *asset = cJSON_AddObjectToObject(root, "asset");
    cJSON_AddStringToObject(asset, "version", "2.0");
    cJSON_AddStringToObject(asset, "generator", "bmld " BMLD_VERSION);
    cJSON_AddItemToArray(json_list(root, "extensionsUsed"), cJSON_CreateString(extension_name));
    cJSON *extension =
        cJSON_AddObjectToObject(cJSON_AddObjectToObject(root, "extensions"), extension_name);
    cJSON_AddStringToObject(extension, "specVersion", "1.0");

    cJSON *scene = cJSON_CreateObject();
    cJSON *roots = json_list(scene, "nodes");
    Builder builder = builder_begin(take, root);
    cJSON_AddNumberToObject(root, "scene", builder_append(&builder, "scenes", scene));
    cJSON *humanoid = cJSON_AddObjectToObject(extension, "humanoid");
    add_humanoid(&builder, roots, cJSON_AddObjectToObject(humanoid, "humanBones"));
    cJSON *expressions = cJSON_AddObjectToObject(extension, "expressions");
    add_expressions(&builder, roots, expressions, EXPRESSIONS_PRESETS);
    add_expressions(&builder, roots, expressions, EXPRESSIONS_ARKIT);
    for (size_t i = 0; i < take->frames.count; i++) {
        builder.rotations[i] = take->frames.items[i].gaze;
    }
    int gaze = add_node(&builder, roots, extension, "lookAt", cJSON_CreateObject());
    builder_animate_rotation(&builder, gaze);
    builder_finish(&builder, out);
    cJSON_Delete(root);
}
