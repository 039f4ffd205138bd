/* How the realizer's face becomes one avatar's.
 *
 * The realizer works in controls: its own shapes, and also visemes and whole emotions for avatars
 * that were made with those. Each of the avatar's weights is a sum of controls, times gains.
 */
#pragma once

#include "base/math/curves.h"
#include "base/memory.h"
#include "bml/language/vocabulary.h"
#include "bml/speech/phonemes.h"
#include "realizer/face/shapes.h"

/* A control is a Shape, or one of these plus a Viseme or an Emotion. */
enum {
    CONTROL_VISEMES = SHAPE_COUNT,
    CONTROL_EMOTIONS = CONTROL_VISEMES + VISEME_COUNT,
    CONTROL_COUNT = CONTROL_EMOTIONS + EMOTION_COUNT,
};

typedef struct {
    int control, weight;
    float gain;
} FaceLink;

typedef ARRAY(FaceLink) FaceLinks;

bool face_links_move(const FaceLinks *links, int control);

/* A VRM expression may silence or dampen one of these groups of others while it shows. */
typedef enum {
    WEIGHTS_OTHER,
    WEIGHTS_MOUTH,
    WEIGHTS_LIDS,
    WEIGHTS_GAZE,
    WEIGHT_GROUP_COUNT
} WeightGroup;
typedef enum { OVERRULE_NONE, OVERRULE_BLOCK, OVERRULE_BLEND } Overruling;

typedef struct {
    float most;
    bool is_binary;
    WeightGroup group;
    Overruling overrules[WEIGHT_GROUP_COUNT];
} WeightRules;

typedef struct {
    char *name;
    WeightRules rules;
} FaceWeight;

typedef enum { LOOK_IN, LOOK_OUT, LOOK_UP, LOOK_DOWN, LOOK_COUNT } Look;

/* A gaze of `input` radians, or more, gives `output`. */
typedef struct {
    float input, output;
} GazeRange;

static inline float gaze_range_map(GazeRange range, float radians) {
    return copysignf(minimum(fabsf(radians), range.input) * (range.output / range.input), radians);
}

typedef struct {
    ARRAY(FaceWeight) weights;
    FaceLinks links;
    bool has_rules; /* some weight is a VRM expression, and may be binary or overrule others */

    bool speaks_visemes;
    bool shows_whole[EMOTION_COUNT];
    float jaw_radians;              /* how far jawOpen turns the jaw's joint */
    float jaw_shares[VISEME_COUNT]; /* of that, for visemes that move the same target */
    bool turns_eyes;
    GazeRange eye_ranges[LOOK_COUNT];
} FaceMap;

/* The built-in face, whose weights are the shapes themselves. */
FaceMap face_map_of_shapes(void);
void face_map_clear(FaceMap *map);

/* Fills in all of the map's weights, each 0..1. */
void face_map_apply(const FaceMap *map, const float controls[CONTROL_COUNT], float *weights);

float face_map_jaw_radians(const FaceMap *map, const float controls[CONTROL_COUNT]);
