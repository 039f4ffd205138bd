/* Faces with ARKit's blendshapes and with VRM's preset expressions, for programs that do not know
 * an avatar's own weights. */
#pragma once

#include "realizer/rig/rig.h"

/* ARKit's shapes are the first of ours. The last four presets are the gaze's. */
enum { ARKIT_COUNT = SHAPE_tongueOut + 1, PRESET_COUNT = 15, GAZE_PRESET_COUNT = 4 };

extern const char *const preset_names[PRESET_COUNT];

/* With a capital first letter, as Live Link Face and "perfect sync" models have it. */
typedef struct {
    char text[24];
} ArkitName;

ArkitName arkit_name(int shape);

/* The caller clears these. */
FaceMap face_map_of_arkit(void);
FaceMap face_map_of_presets(void);
