/* Maps the realizer's face to one avatar's. The realizer animates controls: its own blendshapes,
 * and also visemes and emotion presets for avatars that were made with those. Each of the avatar's
 * weights is a sum of controls, times gains. */
#pragma once

#include "base/math/curves.h"
#include "base/memory.h"
#include "bml/language/vocabulary.h"
#include "bml/speech/phonemes.h"
#include "realizer/face/shapes.h"

extern const char *const shape_names[SHAPE_COUNT];

/* A control is a Shape, CONTROL_VISEMES plus a Viseme, CONTROL_EMOTIONS plus an Emotion, or
 * CONTROL_SPEECH: how far speech keeps an emotion from opening the mouth. */
enum {
    CONTROL_VISEMES = SHAPE_COUNT,
    CONTROL_EMOTIONS = CONTROL_VISEMES + VISEME_COUNT,
    CONTROL_SPEECH = CONTROL_EMOTIONS + EMOTION_COUNT,
    CONTROL_COUNT,
};

typedef struct {
    int control, weight; /* `weight` is an index into FaceMap.weights */
    float gain;
} FaceLink;

typedef ARRAY(FaceLink) FaceLinks;

/* Whether `control` drives any weight. */
bool face_links_move(const FaceLinks *links, int control);

/* While it shows, a VRM expression may override a group of others: block them, or reduce them. */
typedef enum {
    WEIGHTS_OTHER,
    WEIGHTS_MOUTH,
    WEIGHTS_LIDS,
    WEIGHTS_GAZE,
    WEIGHT_GROUP_COUNT
} WeightGroup;
typedef enum { OVERRIDE_NONE, OVERRIDE_BLOCK, OVERRIDE_BLEND } WeightOverride;

typedef struct {
    float max;         /* the weight is clamped to this, which is at most 1 */
    float opens_mouth; /* if it is an emotion: how far it does at 1, as a share of jawOpen */
    bool is_binary;
    WeightGroup group;
    WeightOverride group_overrides[WEIGHT_GROUP_COUNT];
} WeightRules;

typedef struct {
    char *name;
    WeightRules rules;
} FaceWeight;

typedef struct {
    int from, to; /* indices into FaceMap.weights */
    float gain;
} WeightLink;

typedef ARRAY(WeightLink) WeightLinks;

typedef enum { LOOK_IN, LOOK_OUT, LOOK_UP, LOOK_DOWN, LOOK_COUNT } Look;

/* Maps gaze angles linearly: `input` radians, or more, give `output`. */
typedef struct {
    float input, output;
} GazeRange;

static inline float gaze_range_map(GazeRange range, float radians) {
    return copysignf(minimum(fabsf(radians), range.input) * (range.output / range.input), radians);
}

typedef struct {
    ARRAY(FaceWeight) weights;
    FaceLinks links;
    bool has_rules;    /* some weight may be binary, or override or make room for others */
    WeightLinks parts; /* from an emotion to the weights that show it with the mouth left alone */
    WeightLinks lid_shares; /* from a weight to a blink, with how much of that blink it does itself;
                               sorted by blink */

    bool uses_visemes; /* speech drives the viseme controls in place of the shapes */
    bool has_emotion_preset[EMOTION_COUNT];
    float jaw_radians;              /* how far jawOpen at 1 rotates the jaw's joint */
    float jaw_shares[VISEME_COUNT]; /* the fraction of that rotation that each viseme gives */
    bool turns_eyes;                /* gaze rotates the eyes' joints */
    GazeRange eye_ranges[LOOK_COUNT];
} FaceMap;

/* The built-in face, whose weights are the shapes themselves. The caller clears it. */
FaceMap face_map_of_shapes(void);
void face_map_clear(FaceMap *map);

/* Fills in all of the map's weights, each 0..1. */
void face_map_apply(const FaceMap *map, const float controls[CONTROL_COUNT], float *weights);

float face_map_jaw_radians(const FaceMap *map, const float controls[CONTROL_COUNT]);
