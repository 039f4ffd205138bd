/* An imported avatar: its rig, and how the rig maps back to the model's nodes and morph targets. */
#pragma once

#include "libbml.h"
#include "realizer/avatar/face/mapper.h"
#include "realizer/rig/rig.h"

struct BmlAvatar {
    BmlRig *rig;
    Report reports[2]; /* by BmlAvatarFile */
    BmlPlacement placement;
    BmlBone bones[JOINT_COUNT]; /* their names are owned */
    ARRAY(BmlTarget) targets;   /* owned, one for each weight; the built-in avatar has none */
    Reparentings reparentings;
    GltfFiles external_files; /* only their paths and lengths are still valid */

    /* Only for the description. */
    const char *format;
    bool has_bone_map;
    MappingKind mappings[CONTROL_COUNT];
    ARRAY(char *) unused_targets;
    struct {
        bool head, trunk, hands;
    } measured;
};
