/* A 2D face as its JSON file defines it. Read-only once read, and shared by every character.
 *
 *   face ─┬─ layers: where each part stands at rest
 *         └─ rules, in order ─┬─ when: conditions on the inputs
 *                             ├─ a look: for each property a value, a pick or a table
 *                             └─ beats, each with a look: a loop's keyframes, or weighted holds
 */
#pragma once

#include "base/report.h"
#include "bml/language/vocabulary.h"
#include "libbml_export.h"

/* What a face can know of its character. docs/faces.md gives the units. */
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
    PROPERTY_SCALE, /* this and those after it multiply, and the three before it add */
    PROPERTY_SCALE_X,
    PROPERTY_SCALE_Y,
    PROPERTY_OPACITY,
    PROPERTY_COUNT,
} Property;

enum { FARTHEST_PIXELS = 1000000 }; /* bounds every property */

typedef struct {
    float input, output;
} TableEntry;

/* Where a property's value comes from. A plain value is a pick from one. */
typedef struct {
    enum { SOURCE_NONE, SOURCE_PICK, SOURCE_STEPS, SOURCE_LINEAR } kind;
    FaceInput input;
    ARRAY(TableEntry) entries; /* a table's are in order of input */
} Source;

typedef struct {
    Source sources[PROPERTY_COUNT];
} Appearance;

typedef enum { EASE_LINEAR, EASE_IN, EASE_OUT, EASE_IN_OUT } Ease;

/* A keyframe or a hold. */
typedef struct {
    Appearance look;
    BmlTime delay;
    BmlTime shortest, longest; /* a keyframe's are equal */
    int ticks_between;         /* from the one to the other; 0 if it is given in seconds */
    Ease ease;
    float weight;
} Beat;

typedef ARRAY(Beat) Beats;

/* Both ends are inside. */
typedef struct {
    float low, high;
} Interval;

/* All of it must hold. */
typedef struct {
    Interval inputs[INPUT_COUNT];
    unsigned emotions;     /* bit n stands for Emotion n; 0 for any */
    const char *animation; /* among the face's; NULL for any or none */
} Condition;

typedef struct {
    uint64_t layers;       /* bit n stands for layer n */
    ARRAY(Condition) when; /* one must hold, if there are any */
    bool is_idle, is_override;
    BmlTime fade;
    Appearance look;
    Beats loop, holds; /* not both */
    BmlTime period;    /* of the loop */
    struct Deck *deck; /* of the holds */
} Rule;

typedef struct {
    char *name;
    int parent; /* an earlier layer, or NONE */
    float rest[PROPERTY_COUNT];
    float pivot[2];
    ARRAY(int) frames; /* indices into the face's frame names; empty if it numbers its frames */
} Layer;

typedef ARRAY(char *) NameSet;

struct BmlFace {
    Report errors;
    char *art; /* NULL if it names none */
    ARRAY(Layer) layers;
    ARRAY(Rule) rules; /* the overrides come last */
    NameSet frame_names, animations;
};
