#include "realizer/avatar/avatar.h"

#include "base/json/numbers.h"
#include "base/json/syntax.h"
#include "realizer/avatar/face_names.h"
#include "realizer/avatar/overrides.h"

#include <assert.h>
#include <string.h>

/* The model's first 55 nodes are the joints, and have no rest rotations. */
BmlAvatar *bml_avatar_create_human(void) {
    BmlAvatar *avatar = memory_allocate(sizeof *avatar);
    *avatar = (BmlAvatar){
        .rig = bml_rig_create_human(),
        .placement = {.rotation = {0, 0, 0, 1}, .scale = 1},
        .rig_to_hips_parent = glms_mat3_identity(),
        .format = "built in",
        .has_bone_map = true,
        .measured = {true, true, true},
    };
    for (int joint = 0; joint < JOINT_COUNT; joint++) {
        avatar->bones[joint] =
            (BmlBone){joint, joint_table[joint].name, {0, 0, 0, 1}, {0, 0, 0, 1}};
        avatar->translations[joint] = rest_offset(avatar->rig, joint);
    }
    for (int control = 0; control < CONTROL_COUNT; control++) {
        avatar->mappings[control] = control < SHAPE_COUNT ? MAPPED_DIRECTLY : MAPPED_ELSEWHERE;
    }
    return avatar;
}

void bml_avatar_destroy(BmlAvatar *avatar) {
    if (!avatar) {
        return;
    }
    pool_clear(&avatar->pool);
    free(avatar->external_files.items);
    free(avatar->reparentings.items);
    free(avatar->targets.items);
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
    assert(avatar->rig && joint >= 0 && joint < JOINT_COUNT);
    return avatar->bones[joint];
}

void bml_avatar_bone_translation(const BmlAvatar *avatar, int joint, const float hips[3],
                                 float translation[3]) {
    assert(bml_avatar_bone(avatar, joint).node != NONE);
    Vector offset = joint == JOINT_HIPS ? VECTOR(hips[0], hips[1], hips[2]) : (Vector){0};
    Vector moved =
        add(avatar->translations[joint], glms_mat3_mulv(avatar->rig_to_hips_parent, offset));
    memcpy(translation, moved.raw, sizeof moved.raw);
}

const char *bml_avatar_format(const BmlAvatar *avatar) {
    return avatar->format;
}

const BmlReparenting *bml_avatar_reparentings(const BmlAvatar *avatar, size_t *count) {
    *count = avatar->reparentings.count;
    return avatar->reparentings.items;
}

BmlTarget bml_avatar_target(const BmlAvatar *avatar, int weight) {
    assert(weight >= 0 && weight < bml_rig_weight_count(avatar->rig));
    return avatar->targets.count > 0 ? avatar->targets.items[weight] : (BmlTarget){0};
}

size_t bml_avatar_file_length(const BmlAvatar *avatar, const char *path) {
    size_t length = 0;
    ARRAY_FOREACH(file, avatar->external_files) {
        if (file->bytes.length > length && strcmp(file->path, path) == 0) {
            length = file->bytes.length;
        }
    }
    return length;
}

/* ---- The description, which `bmld rig` prints ---- */

static void add_name(cJSON *list, const char *name) {
    cJSON_AddItemToArray(list, cJSON_CreateString(name));
}

static void add_bones(cJSON *report, const BmlAvatar *avatar) {
    cJSON_AddStringToObject(report, "bonesFrom",
                            avatar->has_bone_map ? "its bone map" : "their shape and names");
    cJSON *found = cJSON_AddObjectToObject(report, "bones");
    cJSON *missing = cJSON_AddArrayToObject(report, "missingBones");
    for (int joint = 0; joint < JOINT_COUNT; joint++) {
        BmlBone bone = avatar->bones[joint];
        if (bone.node == NONE) {
            add_name(missing, joint_table[joint].name);
            continue;
        }
        cJSON *entry = cJSON_AddObjectToObject(found, joint_table[joint].name);
        cJSON_AddNumberToObject(entry, "node", bone.node);
        if (bone.node_name) {
            cJSON_AddStringToObject(entry, "name", bone.node_name);
        }
    }
}

static cJSON *targets_of(const FaceMap *face, int control) {
    cJSON *targets = cJSON_CreateObject();
    ARRAY_FOREACH(link, face->links) {
        if (link->control == control) {
            json_add_factor(targets, face->weights.items[link->weight].name, link->gain);
        }
    }
    return targets;
}

static const char *speech_route(const FaceMap *face) {
    if (face->uses_visemes || face_links_move(&face->links, SHAPE_jawOpen)) {
        return face->uses_visemes ? "visemes" : "shapes";
    }
    return face->jaw_radians > 0 ? "jaw bone" : "nothing";
}

static const char *gaze_route(const BmlRig *rig) {
    if (!rig->face.turns_eyes) {
        return face_links_move(&rig->face.links, SHAPE_eyeLookOutLeft) ? "shapes" : "nothing";
    }
    return rig->anatomy.is_missing[JOINT_LEFT_EYE] && rig->anatomy.is_missing[JOINT_RIGHT_EYE]
               ? "nothing"
               : "bones";
}

static void add_face(cJSON *report, const BmlAvatar *avatar) {
    const FaceMap *face = &avatar->rig->face;
    cJSON_AddStringToObject(report, "speech", speech_route(face));
    cJSON_AddStringToObject(report, "gaze", gaze_route(avatar->rig));
    cJSON *shapes = cJSON_AddObjectToObject(report, "shapes");
    cJSON *stand_ins = cJSON_AddObjectToObject(report, "standIns");
    cJSON *missing = cJSON_AddArrayToObject(report, "missingShapes");
    for (int control = 0; control < CONTROL_COUNT; control++) {
        MappingKind kind = avatar->mappings[control];
        if (face_links_move(&face->links, control)) {
            cJSON_AddItemToObject(kind == MAPPED_BY_STAND_IN ? stand_ins : shapes,
                                  control_name(control), targets_of(face, control));
        } else if (kind == UNMAPPED && control_name(control)) {
            add_name(missing, control_name(control));
        }
    }
    cJSON *unused = cJSON_AddArrayToObject(report, "unusedTargets");
    ARRAY_FOREACH(name, avatar->unused_targets) {
        add_name(unused, *name);
    }
}

static void add_site(cJSON *all, const char *name, const Landmark landmarks[SITE_SIDE_COUNT]) {
    cJSON *site = cJSON_AddObjectToObject(all, name);
    cJSON_AddStringToObject(site, "joint",
                            joint_table[landmarks->on_head ? JOINT_HEAD : JOINT_CHEST].name);
    json_add_metres(site, "point", landmarks->point.raw);
    json_add_metres(site, "outward", landmarks->outward.raw);
    for (int site_side = SITE_SIDE_NONE + 1; site_side < SITE_SIDE_COUNT; site_side++) {
        json_add_metres(site, vocabulary_name(&site_sides, site_side),
                        landmarks[site_side].point.raw);
    }
}

static void add_surface(cJSON *report, const BmlAvatar *avatar) {
    static const char *const methods[] = {"estimated from proportions", "measured"};
    const Anatomy *anatomy = &avatar->rig->anatomy;
    cJSON *surface = cJSON_AddObjectToObject(report, "surface");
    cJSON_AddStringToObject(surface, "head", methods[avatar->measured.head]);
    cJSON_AddStringToObject(surface, "trunk", methods[avatar->measured.trunk]);
    cJSON_AddStringToObject(surface, "hands", methods[avatar->measured.hands]);
    cJSON *all = cJSON_AddObjectToObject(report, "sites");
    for (Site site = SITE_NONE + 1; site < SITE_COUNT; site++) {
        if (!site_depends_on_hand(site)) {
            add_site(all, vocabulary_name(&sites, (int)site), anatomy->sites[site]);
        }
    }
    for (Side side = SIDE_LEFT; side <= SIDE_RIGHT; side++) {
        for (int digit = 0; digit < FINGER_COUNT; digit++) {
            json_add_metres(all, fingertip_names[side_index(side)][digit],
                            anatomy->fingertips[side_index(side)][digit].raw);
        }
    }
}

char *bml_avatar_describe(const BmlAvatar *avatar) {
    assert(avatar->rig);
    cJSON *report = memory_checked(cJSON_CreateObject());
    cJSON_AddStringToObject(report, "format", avatar->format);
    json_add_factor(report, "height", avatar->rig->anatomy.head.top);
    json_add_factor(report, "scale", avatar->placement.scale);
    add_bones(report, avatar);
    add_face(report, avatar);
    add_surface(report, avatar);
    return json_print_and_delete(report);
}
