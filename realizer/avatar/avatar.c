#include "realizer/avatar/avatar.h"

#include <string.h>

/* The model's first 55 nodes are the joints, and have no rest rotations. */
BmlAvatar *bml_avatar_create_human(void) {
    BmlAvatar *avatar = memory_allocate(sizeof *avatar);
    *avatar = (BmlAvatar){
        .rig = bml_rig_create_human(),
        .placement = {.rotation = {0, 0, 0, 1}, .scale = 1},
        .format = "built in",
        .has_bone_map = true,
        .measured = {true, true, true},
    };
    for (int joint = 0; joint < JOINT_COUNT; joint++) {
        avatar->bones[joint] =
            (BmlBone){joint, memory_copy_text(joint_table[joint].name), {0, 0, 0, 1}, {0, 0, 0, 1}};
    }
    for (int control = 0; control < CONTROL_COUNT; control++) {
        avatar->wiring[control] = control < SHAPE_COUNT ? WIRED_DIRECTLY : WIRED_ELSEWHERE;
    }
    return avatar;
}

void bml_avatar_destroy(BmlAvatar *avatar) {
    if (!avatar) {
        return;
    }
    for (int joint = 0; joint < JOINT_COUNT; joint++) {
        free((char *)avatar->bones[joint].node_name);
    }
    ARRAY_FOREACH(drive, avatar->drives) {
        free(drive->morphs.items);
        free(drive->expression);
    }
    ARRAY_FOREACH(name, avatar->unused_targets) {
        free(*name);
    }
    gltf_resources_clear(&avatar->resources);
    free(avatar->reparentings.items);
    free(avatar->drives.items);
    free(avatar->unused_targets.items);
    report_clear(&avatar->reports[BML_IN_MODEL]);
    report_clear(&avatar->reports[BML_IN_OVERRIDES]);
    bml_rig_destroy(avatar->rig);
    free(avatar);
}

const BmlRig *bml_avatar_rig(const BmlAvatar *avatar) {
    return avatar->rig;
}

const BmlIssue *bml_avatar_issues(const BmlAvatar *avatar, BmlAvatarFile file, size_t *count) {
    *count = avatar->reports[file].issues.count;
    return avatar->reports[file].issues.items;
}

BmlPlacement bml_avatar_placement(const BmlAvatar *avatar) {
    return avatar->placement;
}

BmlBone bml_avatar_bone(const BmlAvatar *avatar, int joint) {
    return avatar->bones[joint];
}

const BmlReparenting *bml_avatar_reparentings(const BmlAvatar *avatar, size_t *count) {
    *count = avatar->reparentings.count;
    return avatar->reparentings.items;
}

BmlTarget bml_avatar_target(const BmlAvatar *avatar, int weight) {
    if (avatar->drives.count == 0) {
        return (BmlTarget){0};
    }
    const Drive *drive = &avatar->drives.items[weight];
    return (BmlTarget){drive->morphs.items, drive->morphs.count, drive->expression};
}

size_t bml_avatar_file_length(const BmlAvatar *avatar, const char *path) {
    size_t length = 0;
    ARRAY_FOREACH(resource, avatar->resources) {
        if (resource->length > length && strcmp(resource->path, path) == 0) {
            length = resource->length;
        }
    }
    return length;
}
