/* Typed behaviours: what every reader lowers to, and all that the realizer sees. Values have been
 * checked and defaults filled in. Left and right are the character's own. */
#pragma once

#include "bml/language/gesture.h"
#include "bml/language/phonemes.h"
#include "bml/language/timing.h"
#include "bml/language/vocabulary.h"
#include "bml/memory.h"

typedef struct {
    Lexeme lexeme;
    Side side; /* narrows a two-sided lexeme to one half of the face */
    float amount;
} LexemeUse;

/* An emotion if there is one, or else a point in `valaro`, or else lexemes. */
typedef struct {
    Emotion emotion;
    Pair valaro; /* valence and arousal */
    ARRAY(LexemeUse) lexemes;
    float amount;
} Face;

typedef struct {
    Influence influence;
    Target target;
    Target offset_direction;
    float offset_degrees;
    bool head_only;
} Gaze;

/* There and back. */
#define QUICKEST_HEAD_STROKE MILLISECONDS(100)

typedef struct {
    HeadLexeme lexeme;
    float amount;
    int repetition;     /* strokes after the first */
    bool stroke_pinned; /* the message gave `stroke`, so a stroke must peak there */
} HeadMove;

typedef struct {
    Phones phones;
    bool anticipates;
} Speech;

enum { MAX_ANIMATION_NAME_BYTES = 64 };

/* What it shows is up to each 2D face. */
typedef struct {
    char name[MAX_ANIMATION_NAME_BYTES + 1];
    float frames; /* its counter runs from 0 to this */
} Animation;

typedef struct {
    BehaviourKind kind;
    char *id;                 /* NULL if its progress is not reported */
    BmlTime sync[SYNC_COUNT]; /* from the block's start, all filled in, never decreasing */
    bool shift;               /* the target becomes the rest pose */
    union {
        Face face;
        Gaze gaze;
        HeadMove head;
        Speech speech;
        Gesture gesture;
        Animation animation;
    };
} Behaviour;

size_t behaviour_owned_bytes(const Behaviour *behaviour);

/* Frees what the behaviour owns. */
void behaviour_clear(Behaviour *behaviour);
