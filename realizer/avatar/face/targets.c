#include "realizer/avatar/face/targets.h"

#include <assert.h>
#include <string.h>

enum { MAX_FACE_TARGETS = 2000, MAX_MORPHS = 100000, MAX_TARGET_NAME_BYTES = 256 };

int face_targets_find(const FaceTargets *targets, const char *name) {
    for (size_t i = 0; i < targets->all.count; i++) {
        if (strcmp(targets->all.items[i].name, name) == 0) {
            return (int)i;
        }
    }
    return NONE;
}

/* NULL past the limits. */
static FaceTarget *target_named(FaceTargets *targets, const char *name) {
    int index = face_targets_find(targets, name);
    if (index != NONE) {
        return &targets->all.items[index];
    }
    if (targets->all.count == MAX_FACE_TARGETS || strlen(name) > MAX_TARGET_NAME_BYTES) {
        return NULL;
    }
    ARRAY_PUSH(targets->all, (FaceTarget){name, .words = name_of_shape(name), .rules.max = 1});
    return &targets->all.items[targets->all.count - 1];
}

void face_targets_add_expression(FaceTargets *targets, FaceTarget expression) {
    assert(expression.name && expression.expression);
    FaceTarget *target = target_named(targets, expression.name);
    if (!target) {
        free(expression.morphs.items);
        return;
    }
    free(target->morphs.items);
    expression.words = target->words;
    *target = expression;
}

/* Unity's exporters put the names on the primitive. Returns how many targets there are. */
static int read_mesh(FaceTargets *targets, const cJSON *mesh, int mesh_index) {
    const cJSON *primitive = cJSON_GetArrayItem(member(mesh, "primitives"), 0);
    const cJSON *names = member(member(mesh, "extras"), "targetNames");
    names = names ? names : member(member(primitive, "extras"), "targetNames");
    int count = cJSON_GetArraySize(member(primitive, "targets"));
    count = count < MAX_FACE_TARGETS ? count : MAX_FACE_TARGETS;
    targets->has_unnamed |= count > 0 && !names;
    const cJSON *name = names ? names->child : NULL;
    for (int index = 0; name && index < count; index++, name = name->next) {
        FaceTarget *target = cJSON_IsString(name) ? target_named(targets, name->valuestring) : NULL;
        if (target) {
            ARRAY_PUSH(target->morphs, (BmlMorph){mesh_index, index, 1});
        }
    }
    return count;
}

FaceTargets face_targets_read(const Gltf *gltf, const Scene *scene) {
    FaceTargets targets = {.counts =
                               memory_allocate_array((size_t)gltf->meshes.count, sizeof(int))};
    bool *is_drawn = memory_allocate_array((size_t)gltf->meshes.count, sizeof(bool));
    ARRAY_FOREACH(node, scene->order) {
        if (scene->nodes[*node].mesh != NONE) {
            is_drawn[scene->nodes[*node].mesh] = true;
        }
    }
    for (int mesh = 0, total = 0; mesh < gltf->meshes.count && total < MAX_MORPHS; mesh++) {
        targets.counts[mesh] =
            is_drawn[mesh] ? read_mesh(&targets, gltf->meshes.items[mesh], mesh) : 0;
        total += targets.counts[mesh];
    }
    free(is_drawn);
    return targets;
}

void face_targets_clear(FaceTargets *targets) {
    ARRAY_FOREACH(target, targets->all) {
        free(target->morphs.items);
    }
    free(targets->all.items);
    free(targets->counts);
}
