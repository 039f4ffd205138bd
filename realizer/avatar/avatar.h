/* An imported avatar: its rig, and how the rig maps back to the model's nodes and morph targets. */
#pragma once

#include "libbml.h"
#include "realizer/avatar/measure.h"

struct BmlAvatar {
    BmlRig *rig;
    Report reports[2]; /* by BmlAvatarFile */
    BmlPlacement placement;
    BmlBone bones[JOINT_COUNT];
    ARRAY(BmlTarget) targets; /* one for each weight; the built-in avatar has none */
    Reparentings reparentings;
    ARRAY(GltfFile) external_files; /* only their paths and lengths are still valid */
    Pool pool;                      /* of all names, paths and morphs */

    /* Only for the description. */
    const char *format;
    bool has_bone_map;
    MappingKind mappings[CONTROL_COUNT];
    ARRAY(const char *) unused_targets;
    Measured measured;
};
