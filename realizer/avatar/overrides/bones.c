#include "realizer/avatar/overrides/section.h"

static bool read_node(Value value, const Scene *scene, int *node) {
    if (cJSON_IsNull(value.json)) {
        *node = NONE;
        return true;
    }
    if (!cJSON_IsString(value.json)) {
        *node = index_below(value.json, scene->count);
        return (*node != NONE && scene->nodes[*node].end > 0) ||
               value_refuse(value, "the name or the index of a node in the scene, or null");
    }
    Lookup lookup = lookup_of(value.json->valuestring);
    ARRAY_FOREACH(index, scene->order) {
        lookup_offer(&lookup, scene->nodes[*index].skin == NONE ? scene->nodes[*index].name : NULL,
                     *index);
    }
    *node = lookup.found;
    return lookup_succeeded(&lookup, value, "node");
}

static bool apply_bone(Value value, void *subject) {
    Skeleton *skeleton = subject;
    Lookup joint = lookup_of(value.json->string);
    for (int i = 0; i < JOINT_COUNT; i++) {
        lookup_offer(&joint, joint_table[i].name, i);
    }
    int node = NONE;
    if (!lookup_succeeded(&joint, value, "joint") || !read_node(value, skeleton->scene, &node)) {
        return false;
    }
    for (int other = 0; other < JOINT_COUNT; other++) {
        skeleton->nodes[other] = skeleton->nodes[other] == node ? NONE : skeleton->nodes[other];
    }
    skeleton->nodes[joint.found] = node;
    return true;
}

bool overrides_apply_bones(const Overrides *overrides, Skeleton *skeleton) {
    return overrides_apply_section(overrides, "bones", apply_bone, skeleton);
}
