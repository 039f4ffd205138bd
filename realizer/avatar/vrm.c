#include "realizer/avatar/vrm.h"

#include "base/math/curves.h"

#include <string.h>

Vrm vrm_find(const Gltf *gltf) {
    const cJSON *extensions = member(gltf->root, "extensions");
    const cJSON *current = member(extensions, "VRMC_vrm");
    const cJSON *old = current ? NULL : member(extensions, "VRM");
    return (Vrm){current ? current : old, old != NULL};
}

/* A table of {0.x, 1.0} pairs. A name that is not in it gives `otherwise`. */
static const char *renamed(const char *const (*pairs)[2], const char *name, const char *otherwise) {
    for (; name && (*pairs)[0]; pairs++) {
        if (strcasecmp((*pairs)[0], name) == 0) {
            return (*pairs)[1];
        }
    }
    return otherwise;
}

/* ---- Bones ---- */

static const char *const v0_thumbs[][2] = {
    {"leftThumbProximal", "leftThumbMetacarpal"},
    {"leftThumbIntermediate", "leftThumbProximal"},
    {"rightThumbProximal", "rightThumbMetacarpal"},
    {"rightThumbIntermediate", "rightThumbProximal"},
    {NULL},
};

bool vrm_read_bones(Vrm vrm, Skeleton *skeleton) {
    const cJSON *bones = member(member(vrm.json, "humanoid"), "humanBones");
    /* The betas of 1.0 still had the old thumbs. */
    bool has_v0_thumbs = vrm.is_v0 || member(bones, "leftThumbIntermediate");
    bool names_any = false;
    const cJSON *bone = NULL;
    cJSON_ArrayForEach(bone, bones) {
        const char *name = bone->string ? bone->string : text_member(bone, "bone");
        int joint = joint_named(has_v0_thumbs ? renamed(v0_thumbs, name, name) : name);
        const cJSON *value = member(bone, "node");
        if (joint == NONE || !value || cJSON_GetNumberValue(value) == NONE) {
            continue;
        }
        int node = index_below(value, skeleton->scene->count);
        if (!scene_has(skeleton->scene, node)) {
            return gltf_fail(skeleton->scene->gltf,
                             PATH_KEY(PATH_KEY(NULL, "extensions"), vrm.json->string),
                             "the bone map gives %s a node that is not in the scene", name);
        }
        skeleton->nodes[joint] = node;
        names_any = true;
    }
    return names_any;
}

/* ---- The face ---- */

// clang-format off
static const char *const v0_presets[][2] = {
    {"joy", "happy"}, {"angry", "angry"}, {"sorrow", "sad"}, {"fun", "relaxed"},
    {"a", "aa"}, {"i", "ih"}, {"u", "ou"}, {"e", "ee"}, {"o", "oh"},
    {"blink", "blink"}, {"blink_l", "blinkLeft"}, {"blink_r", "blinkRight"},
    {"lookup", "lookUp"}, {"lookdown", "lookDown"}, {"lookleft", "lookLeft"},
    {"lookright", "lookRight"}, {"neutral", "neutral"},
    {NULL},
};

static const struct {
    const char *key;
    const char *presets[6];
} groups[WEIGHT_GROUP_COUNT] = {
    [WEIGHTS_MOUTH] = {"overrideMouth", {"aa", "ih", "ou", "ee", "oh"}},
    [WEIGHTS_LIDS] = {"overrideBlink", {"blink", "blinkLeft", "blinkRight"}},
    [WEIGHTS_GAZE] = {"overrideLookAt", {"lookUp", "lookDown", "lookLeft", "lookRight"}},
};
// clang-format on

static WeightRules read_rules(const cJSON *expression, const char *name) {
    WeightRules rules = {.max = 1, .is_binary = cJSON_IsTrue(member(expression, "isBinary"))};
    for (WeightGroup group = WEIGHTS_MOUTH; group < WEIGHT_GROUP_COUNT; group++) {
        for (const char *const *preset = groups[group].presets; *preset; preset++) {
            rules.group = strcmp(*preset, name) == 0 ? group : rules.group;
        }
        if (member_is(expression, groups[group].key, "block")) {
            rules.group_overrides[group] = OVERRIDE_BLOCK;
        } else if (member_is(expression, groups[group].key, "blend")) {
            rules.group_overrides[group] = OVERRIDE_BLEND;
        }
    }
    rules.group_overrides[rules.group] = OVERRIDE_NONE; /* or it would silence itself */
    return rules;
}

static int mesh_of_bind(Vrm vrm, const Scene *scene, const cJSON *bind) {
    if (vrm.is_v0) {
        return index_below(member(bind, "mesh"), scene->gltf->meshes.count);
    }
    int node = index_below(member(bind, "node"), scene->count);
    return scene_has(scene, node) ? scene->nodes[node].mesh : NONE;
}

static bool changes_materials(const cJSON *expression) {
    return cJSON_GetArraySize(member(expression, "materialValues")) > 0 ||
           cJSON_GetArraySize(member(expression, "materialColorBinds")) > 0 ||
           cJSON_GetArraySize(member(expression, "textureTransformBinds")) > 0;
}

static void read_expression(Vrm vrm, const Scene *scene, const cJSON *json, FaceMapper *mapper) {
    const char *preset = text_member(json, "presetName");
    const char *name = json->string ? json->string : text_member(json, "name");
    name = name && *name ? name : preset;
    if (!name) {
        return;
    }
    FaceTarget target = {.name = name, .expression = renamed(v0_presets, preset, name)};
    target.rules = read_rules(json, target.expression);
    const cJSON *bind = NULL;
    cJSON_ArrayForEach(bind, member(json, vrm.is_v0 ? "binds" : "morphTargetBinds")) {
        int mesh = mesh_of_bind(vrm, scene, bind);
        int index =
            mesh == NONE ? NONE : index_below(member(bind, "index"), mapper->meshes[mesh].count);
        float full = vrm.is_v0 ? 100 : 1;
        float weight = clamp(number_member(bind, "weight", full) / full, -10, 10);
        if (index != NONE && weight != 0) {
            ARRAY_PUSH(target.morphs, (BmlMorph){mesh, index, weight});
        }
    }
    if (target.morphs.count > 0 || changes_materials(json)) {
        mapper_add_expression(mapper, target);
    }
}

static void read_look_at(Vrm vrm, FaceMapper *mapper) {
    static const char *const keys[LOOK_COUNT][2] = {
        [LOOK_IN] = {"rangeMapHorizontalInner", "lookAtHorizontalInner"},
        [LOOK_OUT] = {"rangeMapHorizontalOuter", "lookAtHorizontalOuter"},
        [LOOK_UP] = {"rangeMapVerticalUp", "lookAtVerticalUp"},
        [LOOK_DOWN] = {"rangeMapVerticalDown", "lookAtVerticalDown"},
    };
    const float right_angle = 90;
    const cJSON *json = member(vrm.json, vrm.is_v0 ? "firstPerson" : "lookAt");
    bool by_expression =
        member_is(json, "type", "expression") || member_is(json, "lookAtTypeName", "BlendShape");
    mapper->looks_by_expression = by_expression;
    for (Look look = 0; look < LOOK_COUNT; look++) {
        const cJSON *range = member(json, keys[look][vrm.is_v0]);
        float input = number_member(range, vrm.is_v0 ? "xRange" : "inputMaxValue", right_angle);
        float output = number_member(range, vrm.is_v0 ? "yRange" : "outputScale",
                                     by_expression ? 1 : right_angle);
        output = clamp(output, 0, right_angle);
        mapper->look_ranges[look] = (GazeRange){DEGREES(clamp(input, 1, 2 * right_angle)),
                                                by_expression ? output : DEGREES(output)};
    }
}

void vrm_read_face(Vrm vrm, const Scene *scene, FaceMapper *mapper) {
    const cJSON *lists[] = {
        member(member(vrm.json, "blendShapeMaster"), "blendShapeGroups"),
        member(member(vrm.json, "expressions"), "preset"),
        member(member(vrm.json, "expressions"), "custom"),
    };
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        const cJSON *expression = NULL;
        cJSON_ArrayForEach(expression, lists[i]) {
            read_expression(vrm, scene, expression, mapper);
        }
    }
    read_look_at(vrm, mapper);
}
