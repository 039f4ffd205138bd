/* What was found in an avatar, as JSON. */
#include "base/json/numbers.h"
#include "realizer/avatar/avatar.h"
#include "realizer/avatar/face/dialects.h"
#include "realizer/avatar/overrides/overrides.h"

static void add_name(cJSON *list, const char *name) {
    cJSON_AddItemToArray(list, cJSON_CreateString(name));
}

static void add_bones(cJSON *findings, const BmlAvatar *avatar) {
    cJSON_AddStringToObject(findings, "bonesFrom",
                            avatar->has_bone_map ? "its bone map" : "their names");
    cJSON *found = cJSON_AddObjectToObject(findings, "bones");
    cJSON *missing = cJSON_AddArrayToObject(findings, "missingBones");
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
    if (face->speaks_visemes || face_links_move(&face->links, SHAPE_jawOpen)) {
        return face->speaks_visemes ? "visemes" : "shapes";
    }
    return face->jaw_radians > 0 ? "jaw bone" : "nothing";
}

static const char *gaze_route(const BmlRig *rig) {
    if (!rig->face.turns_eyes) {
        return face_links_move(&rig->face.links, SHAPE_eyeLookOutLeft) ? "shapes" : "nothing";
    }
    return rig->anatomy.lacks[JOINT_LEFT_EYE] && rig->anatomy.lacks[JOINT_RIGHT_EYE] ? "nothing"
                                                                                     : "bones";
}

static void add_face(cJSON *findings, const BmlAvatar *avatar) {
    const FaceMap *face = &avatar->rig->face;
    cJSON_AddStringToObject(findings, "speech", speech_route(face));
    cJSON_AddStringToObject(findings, "gaze", gaze_route(avatar->rig));
    cJSON *shapes = cJSON_AddObjectToObject(findings, "shapes");
    cJSON *stand_ins = cJSON_AddObjectToObject(findings, "standIns");
    cJSON *missing = cJSON_AddArrayToObject(findings, "missingShapes");
    for (int control = 0; control < CONTROL_COUNT; control++) {
        WiringKind kind = avatar->wiring[control];
        if (face_links_move(&face->links, control)) {
            cJSON_AddItemToObject(kind == WIRED_BY_STAND_IN ? stand_ins : shapes,
                                  control_name(control), targets_of(face, control));
        } else if (kind == WIRED_NOT && control_name(control)) {
            add_name(missing, control_name(control));
        }
    }
    cJSON *unused = cJSON_AddArrayToObject(findings, "unusedTargets");
    ARRAY_FOREACH(name, avatar->unused_targets) {
        add_name(unused, *name);
    }
}

static void add_site(cJSON *all, const char *name, const Landmark flanked[FLANK_COUNT]) {
    cJSON *site = cJSON_AddObjectToObject(all, name);
    cJSON_AddStringToObject(site, "joint",
                            joint_table[flanked->on_head ? JOINT_HEAD : JOINT_CHEST].name);
    json_add_metres(site, "point", flanked->point.raw);
    json_add_metres(site, "outward", flanked->outward.raw);
    for (int flank = FLANK_NONE + 1; flank < FLANK_COUNT; flank++) {
        json_add_metres(site, vocabulary_name(&flanks, flank), flanked[flank].point.raw);
    }
}

static void add_surface(cJSON *findings, const BmlAvatar *avatar) {
    static const char *const methods[] = {"estimated from proportions", "measured"};
    const Anatomy *anatomy = &avatar->rig->anatomy;
    cJSON *surface = cJSON_AddObjectToObject(findings, "surface");
    cJSON_AddStringToObject(surface, "head", methods[avatar->measured.head]);
    cJSON_AddStringToObject(surface, "trunk", methods[avatar->measured.trunk]);
    cJSON_AddStringToObject(surface, "hands", methods[avatar->measured.hands]);
    cJSON *all = cJSON_AddObjectToObject(findings, "sites");
    for (Site site = SITE_NONE + 1; site < SITE_COUNT; site++) {
        if (!site_is_by_hand(site)) {
            add_site(all, vocabulary_name(&sites, (int)site), anatomy->sites[site]);
        }
    }
    for (Side side = SIDE_LEFT; side <= SIDE_RIGHT; side++) {
        for (int digit = 0; digit < FINGER_COUNT; digit++) {
            json_add_metres(all, fingertip_name(side, digit).text,
                            anatomy->fingertips[side_index(side)][digit].raw);
        }
    }
}

char *bml_avatar_describe(const BmlAvatar *avatar) {
    cJSON *findings = memory_checked(cJSON_CreateObject());
    cJSON_AddStringToObject(findings, "format", avatar->format);
    json_add_factor(findings, "height", avatar->rig->anatomy.head.top);
    json_add_factor(findings, "scale", avatar->placement.scale);
    add_bones(findings, avatar);
    add_face(findings, avatar);
    add_surface(findings, avatar);
    char *text = memory_checked(cJSON_PrintUnformatted(findings));
    cJSON_Delete(findings);
    return text;
}
