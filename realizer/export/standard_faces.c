#include "realizer/export/standard_faces.h"

#include "libbml.h"
#include "realizer/avatar/vrm.h"
#include "realizer/character.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

const char *const preset_names[PRESET_COUNT] = {
    "aa",    "ih",  "ou",        "ee",     "oh",       "blinkLeft", "blinkRight", "happy",
    "angry", "sad", "surprised", "lookUp", "lookDown", "lookLeft",  "lookRight"};

ArkitName arkit_name(int shape) {
    assert(shape >= 0 && shape < ARKIT_COUNT);
    ArkitName name;
    snprintf(name.text, sizeof name.text, "%c%s", shape_names[shape][0] - 'a' + 'A',
             shape_names[shape] + 1);
    return name;
}

/* Built as for a VRM that has only the presets and no eye bones. */
FaceMap face_map_of_presets(void) {
    FaceTargets targets = {0};
    for (const char *const *name = preset_names; name < preset_names + PRESET_COUNT; name++) {
        face_targets_add_expression(&targets,
                                    (FaceTarget){*name, .expression = *name, .rules.max = 1});
    }
    Skeleton boneless = skeleton_create(NULL);
    FaceMapper mapper = mapper_create(&targets, vrm_read_look_at((Vrm){0}));
    mapper_match_names(&mapper);
    mapper_complete(&mapper, &boneless);
    FaceMap map = mapper_build(&mapper);
    assert(map.weights.count == PRESET_COUNT);
    free(mapper.links.items);
    face_targets_clear(&targets);
    return map;
}

FaceMap face_map_of_arkit(void) {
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
