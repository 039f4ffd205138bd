#include "realizer/export/snapshot.h"

#include "libbml_export.h"
#include "realizer/avatar/face/wiring.h"
#include "realizer/character.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

// clang-format off
const Preset presets[PRESET_COUNT] = {
    {"aa", "A", false}, {"ih", "I", false}, {"ou", "U", false}, {"ee", "E", false}, {"oh", "O", false},
    {"blinkLeft", "Blink_L", false}, {"blinkRight", "Blink_R", false},
    {"happy", "Joy", false}, {"angry", "Angry", false}, {"sad", "Sorrow", false},
    {"surprised", "Surprised", false}, /* no preset in 0.x, but VRoid's models have it */
    {"lookUp", "LookUp", true}, {"lookDown", "LookDown", true},
    {"lookLeft", "LookLeft", true}, {"lookRight", "LookRight", true},
};
// clang-format on

ArkitName arkit_name(int shape) {
    ArkitName name;
    snprintf(name.text, sizeof name.text, "%c%s", toupper(shape_names[shape][0]),
             shape_names[shape] + 1);
    return name;
}

/* The face of a VRM that has just the presets. Each of them gets wired, so they keep their order.
 */
static FaceMap face_map_of_presets(void) {
    MorphTargets targets = {0};
    for (const Preset *preset = presets; preset < presets + PRESET_COUNT; preset++) {
        targets_add_expression(
            &targets, (FaceTarget){preset->name, .expression = preset->name, .rules.most = 1});
    }
    LookAt look_at = vrm_read_look_at((Vrm){0});
    Skeleton boneless = skeleton_create(NULL);
    Wiring wiring = wiring_create(&targets);
    wiring_find(&wiring, look_at);
    wiring_complete(&wiring, look_at, &boneless);
    FaceMap map = wiring_map(&wiring, look_at);
    free(wiring.links.items);
    morph_targets_clear(&targets);
    return map;
}

static FaceMap face_map_of_arkit(void) {
    FaceMap map = face_map_of_shapes();
    while (map.weights.count > ARKIT_COUNT) {
        free(map.weights.items[--map.weights.count].name);
    }
    ARRAY_KEEP(link, map.links, link->weight < ARKIT_COUNT);
    return map;
}

BmlRig *bml_rig_create_standard(const char *weights) {
    bool is_arkit = strcmp(weights, "arkit") == 0;
    if (!is_arkit && strcmp(weights, "presets") != 0) {
        return NULL;
    }
    BmlRig *rig = bml_rig_create_human();
    face_map_clear(&rig->face);
    rig->face = is_arkit ? face_map_of_arkit() : face_map_of_presets();
    return rig;
}

void bml_character_sample_as(const BmlCharacter *character, const BmlRig *rig, BmlTime time,
                             BmlPose *pose) {
    character_sample_as(character, &rig->face, time, pose);
}

struct StandardFaces {
    FaceMap shapes, presets;
};

StandardFaces *standard_faces_create(void) {
    StandardFaces *faces = memory_allocate(sizeof *faces);
    *faces = (StandardFaces){face_map_of_shapes(), face_map_of_presets()};
    return faces;
}

void standard_faces_destroy(StandardFaces *faces) {
    face_map_clear(&faces->shapes);
    face_map_clear(&faces->presets);
    free(faces);
}

Snapshot snapshot_take(const BmlCharacter *character, const BmlRig *rig, const StandardFaces *faces,
                       BmlTime time, float *weights) {
    Snapshot snapshot = {.time = time};
    float shapes[SHAPE_COUNT];
    BmlPose pose = {.weights = shapes};
    character_sample_as(character, &faces->shapes, time, &pose);
    memcpy(snapshot.arkit, shapes, sizeof snapshot.arkit);
    memcpy(&snapshot.gaze, pose.joints[JOINT_LEFT_EYE], sizeof snapshot.gaze);

    pose.weights = snapshot.presets;
    character_sample_as(character, &faces->presets, time, &pose);

    pose.weights = weights;
    character_sample_as(character, &rig->face, time, &pose);
    memcpy(snapshot.joints, pose.joints, sizeof snapshot.joints);
    bml_character_sample_hips(character, time, snapshot.hips.raw);
    return snapshot;
}

Vector rig_offset(const BmlRig *rig, int joint, int from) {
    const Vector *joints = rig->anatomy.joints;
    return from == NONE ? joints[joint] : subtract(joints[joint], joints[from]);
}
