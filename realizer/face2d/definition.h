/* A 2D face as its JSON file defines it. Read-only once read, and shared by every character.
 *
 *   face ─┬─ layers: the face's parts, with their rest values
 *         └─ rules, in order ─┬─ when: conditions on the inputs
 *                             ├─ properties: for each a value, a random pick or a table
 *                             └─ keyframes, each with properties: a loop, or random holds
 */
#pragma once

#include "base/pool.h"
#include "base/report.h"
#include "bml/language/vocabulary.h"
#include "libbml.h"

/* What a face can read from its character. docs/faces.md gives the units. */
typedef enum {
    INPUT_MOOD,
    INPUT_BLINK,
    INPUT_SPEAKING,
    INPUT_MOUTH_OPEN,
    INPUT_MOUTH_ROUND,
    INPUT_GAZE_LEFT,
    INPUT_GAZE_UP,
    INPUT_HEAD_LEFT,
    INPUT_HEAD_UP,
    INPUT_ANIMATION_FRAME,
    INPUT_COUNT,
} FaceInput;

typedef enum {
    PROPERTY_FRAME, /* a number, or an index into the face's frame names */
    PROPERTY_X,
    PROPERTY_Y,
    PROPERTY_ROTATION,
    PROPERTY_SCALE, /* from here on they multiply; x, y and rotation add */
    PROPERTY_SCALE_X,
    PROPERTY_SCALE_Y,
    PROPERTY_OPACITY,
    PROPERTY_COUNT,
} Property;

enum { FARTHEST_PIXELS = 1000000 }; /* bounds every property */

typedef struct {
    float input, output;
} TableEntry;

/* Where a property's value comes from. A plain value is a pick with one entry. */
typedef struct {
    enum { SOURCE_NONE, SOURCE_PICK, SOURCE_STEPS, SOURCE_LINEAR } kind;
    FaceInput input;
    ARRAY(TableEntry) entries; /* a table's are in order of input */
} Source;

typedef struct {
    Source sources[PROPERTY_COUNT];
} PropertySources;

typedef enum { EASE_LINEAR, EASE_IN, EASE_OUT, EASE_IN_OUT } Ease;

/* A loop's keyframe, or a hold. */
typedef struct {
    PropertySources properties;
    BmlTime delay;
    BmlTime shortest, longest; /* equal in a loop */
    int ticks_between;         /* from `shortest` to `longest`; 0 if they were given in seconds */
    Ease ease;
    float weight;
} Keyframe;

typedef ARRAY(Keyframe) Keyframes;

/* A rule's random holds, arranged so that any instant can be sampled (shuffle_bag.c). */
typedef struct ShuffleBag ShuffleBag;

/* `holds` must outlive the bag, and each must take some time. The caller frees the result. */
ShuffleBag *shuffle_bag_create(const Keyframes *holds);

/* The hold that is running at `time`, and its start. Both count from the first hold's start. */
const Keyframe *shuffle_bag_at(const ShuffleBag *bag, uint64_t seed, BmlTime time, BmlTime *start);

/* Inclusive at both ends. */
typedef struct {
    float low, high;
} Interval;

static inline bool interval_holds(Interval interval, float value) {
    return value >= interval.low && value <= interval.high;
}

/* Holds when all of its members match. */
typedef struct {
    Interval inputs[INPUT_COUNT];
    unsigned emotions;     /* bit n stands for Emotion n; 0 for any */
    const char *animation; /* one of the face's `animations`; NULL if it does not matter */
} Condition;

typedef struct {
    uint64_t layers;       /* bit n stands for layer n */
    ARRAY(Condition) when; /* one must hold, if there are any */
    bool is_idle, is_override;
    BmlTime fade;
    PropertySources properties;
    Keyframes loop, holds; /* not both */
    BmlTime period;        /* of the loop */
    ShuffleBag *bag;       /* of the holds */
} Rule;

typedef struct {
    const char *name;
    int parent; /* an earlier layer, or NONE */
    float rest[PROPERTY_COUNT];
    float pivot[2];
    ARRAY(int) frames; /* indices into the face's frame names; empty if it numbers its frames */
} Layer;

typedef ARRAY(const char *) NameSet;

struct BmlFace {
    Report errors;
    const char *art; /* NULL if it names none */
    ARRAY(Layer) layers;
    ARRAY(Rule) rules; /* the overrides come last */
    NameSet frame_names, animations;
    Pool pool; /* of its names, and of all that its layers and rules point to */
};
