#include "realizer/avatar/face/targets.h"
#include "realizer/export/gltf/model.h"

#include <string.h>

/* One of the avatar's weights, and one of the morph targets that it moves. */
typedef struct {
    int weight;
    BmlMorph morph;
} Pull;

typedef ARRAY(Pull) Pulls;

/* The built-in avatar lists no morphs, because its weights are their names. */
static Pulls find_pulls(const Gltf *gltf, const Scene *scene, const Take *take) {
    MorphTargets targets = targets_read(gltf, scene);
    Pulls pulls = {0};
    for (int weight = 0; weight < bml_rig_weight_count(take_rig(take)); weight++) {
        BmlTarget target = bml_avatar_target(take->avatar, weight);
        int namesake = morph_targets_find(&targets, bml_rig_weight_name(take_rig(take), weight));
        if (target.morph_count == 0 && !target.expression && namesake != NONE) {
            const Morphs *morphs = &targets.all.items[namesake].morphs;
            target = (BmlTarget){morphs->items, .morph_count = morphs->count};
        }
        for (size_t i = 0; i < target.morph_count; i++) {
            ARRAY_PUSH(pulls, (Pull){weight, target.morphs[i]});
        }
    }
    morph_targets_clear(&targets);
    return pulls;
}

/* A channel sets all of a mesh's targets, so those that nothing pulls need their defaults. */
static void read_rest(const cJSON *defaults, const Pulls *pulls, float *rest, size_t count) {
    const cJSON *item = cJSON_IsArray(defaults) ? defaults->child : NULL;
    for (size_t i = 0; item && i < count; i++, item = item->next) {
        rest[i] = (float)item->valuedouble;
    }
    ARRAY_FOREACH(pull, *pulls) {
        rest[pull->morph.index] = 0;
    }
}

/* `pulls` are those of the node's mesh. */
static void animate_node(const Gltf *gltf, int node, const Pulls *pulls, const Take *take,
                         Animator *animator) {
    const cJSON *mesh = gltf->meshes.items[pulls->items->morph.mesh];
    const cJSON *own_defaults = member(gltf->nodes.items[node], "weights");
    size_t count = (size_t)cJSON_GetArraySize(
        member(cJSON_GetArrayItem(member(mesh, "primitives"), 0), "targets"));
    float *keys = memory_allocate_array(take->frames.count, count * sizeof(float));
    read_rest(own_defaults ? own_defaults : member(mesh, "weights"), pulls, keys, count);
    for (size_t i = 1; i < take->frames.count; i++) {
        memcpy(keys + i * count, keys, count * sizeof(float));
    }
    size_t weight_count = (size_t)bml_rig_weight_count(take_rig(take));
    for (size_t i = 0; i < take->frames.count; i++) {
        const float *weights = take->weights.items + i * weight_count;
        ARRAY_FOREACH(pull, *pulls) {
            keys[i * count + (size_t)pull->morph.index] +=
                pull->morph.weight * weights[pull->weight];
        }
    }
    model_replace_matrix((cJSON *)gltf->nodes.items[node]);
    animator_morph(animator, node, keys, count);
}

void model_animate_morphs(const Gltf *gltf, const Scene *scene, const Take *take,
                          Animator *animator) {
    Pulls all = find_pulls(gltf, scene, take);
    Pulls *by_mesh = memory_allocate_array((size_t)gltf->meshes.count, sizeof(Pulls));
    ARRAY_FOREACH(pull, all) {
        ARRAY_PUSH(by_mesh[pull->morph.mesh], *pull);
    }
    ARRAY_FOREACH(node, scene->order) {
        int mesh = scene->nodes[*node].mesh;
        if (mesh != NONE && by_mesh[mesh].count > 0 && !animator->builder->is_too_large) {
            animate_node(gltf, *node, &by_mesh[mesh], take, animator);
        }
    }
    for (int mesh = 0; mesh < gltf->meshes.count; mesh++) {
        free(by_mesh[mesh].items);
    }
    free(by_mesh);
    free(all.items);
}
