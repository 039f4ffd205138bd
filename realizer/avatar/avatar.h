/* An avatar as it was found: its rig, the way back to its own nodes and targets, and what a report
 * on it needs. */
#pragma once

#include "libbml_export.h"
#include "realizer/avatar/face/wiring.h"
#include "realizer/rig/rig.h"

typedef struct {
    Morphs morphs;
    char *expression;
} Drive;

struct BmlAvatar {
    BmlRig *rig;
    Report reports[2]; /* by BmlAvatarFile */
    BmlPlacement placement;
    BmlBone bones[JOINT_COUNT]; /* their names are owned */
    ARRAY(Drive) drives;        /* one for each weight; none if the weights are morphs' own names */
    Reparentings reparentings;
    GltfResources resources; /* all that may be served with the model */

    const char *format;
    bool has_bone_map;
    WiringKind wiring[CONTROL_COUNT];
    ARRAY(char *) unused_targets;
    struct {
        bool head, trunk, hands;
    } measured;
};
