/* An imported avatar: its rig, and how the rig maps back to the model's nodes and morph targets. */
#pragma once

#include "libbml.h"
#include "realizer/avatar/measure.h"

#include <cglm/struct/mat3.h>

struct BmlAvatar {
    BmlRig *rig;
    Report reports[2]; /* by BmlAvatarFile */
    BmlPlacement placement;
    BmlBone bones[JOINT_COUNT];
    Vector translations[JOINT_COUNT]; /* of the bones' nodes, as in the file */
    mat3s rig_to_hips_parent;         /* converts an offset to the space of the hips' translation */
    ARRAY(BmlTarget) targets;         /* one for each weight; the built-in avatar has none */
    Reparentings reparentings;
    ARRAY(GltfFile) external_files; /* only their paths and lengths are still valid */
    Pool pool;                      /* of all names, paths and morphs */

    const char *format;

    /* Only for the description. */
    bool has_bone_map;
    MappingKind mappings[CONTROL_COUNT];
    ARRAY(const char *) unused_targets;
    Measured measured;
};

/* A joint's position relative to its parent in the T-pose, or to the ground for the hips. */
static inline Vector rest_offset(const BmlRig *rig, int joint) {
    const Vector *joints = rig->anatomy.joints;
    int parent = joint_table[joint].parent;
    return parent == NONE ? joints[joint] : subtract(joints[joint], joints[parent]);
}
