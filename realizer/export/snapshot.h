/* A pose for other programs, which know nothing of our rigs. Its face is in ARKit's shapes and in
 * VRM's presets, whatever the avatar's own are. */
#pragma once

#include "realizer/rig/rig.h"

enum { ARKIT_COUNT = SHAPE_tongueOut + 1, PRESET_COUNT = 15 };

typedef struct {
    const char *name, *old_name; /* in VRM 1.0, and in 0.x */
    bool is_gaze;
} Preset;

extern const Preset presets[PRESET_COUNT];

/* With a capital first letter, as Live Link Face and "perfect sync" models have it. */
typedef struct {
    char text[24];
} ArkitName;

ArkitName arkit_name(int shape);

typedef struct Snapshot {
    BmlTime time;
    Rotation joints[JOINT_COUNT]; /* as in a frame */
    Vector hips;                  /* their offset from rest, in metres */
    Rotation gaze;                /* within the head, before an avatar's own ranges */
    float arkit[ARKIT_COUNT], presets[PRESET_COUNT];
} Snapshot;

typedef struct StandardFaces StandardFaces;

StandardFaces *standard_faces_create(void);
void standard_faces_destroy(StandardFaces *faces);

/* As bml_character_sample. `weights` gets the avatar's own. */
Snapshot snapshot_take(const BmlCharacter *character, const BmlRig *rig, const StandardFaces *faces,
                       BmlTime time, float *weights);

/* Where a joint is from another in the T-pose, or from the ground for NONE. */
Vector rig_offset(const BmlRig *rig, int joint, int from);
