/* Typed behaviours: what every reader lowers to, and all that the realizer sees. Values have been
 * checked and defaults filled in. Left and right are the character's own. */
#pragma once

#include "bml/language/gesture.h"
#include "bml/language/limits.h"
#include "bml/language/reference.h"
#include "bml/language/vocabulary.h"
#include "bml/model/voice_spec.h"
#include "bml/speech/phonemes.h"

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
    float overshoot; /* of the lexemes at their peak, as a share of their amounts */
    /* In a named gesture. They apply to `lexemes`, which the gesture shares with its file. */
    bool is_mirrored;
    float size_change;

    bool replaces_base; /* of a shift: earlier shifts of the face are undone */
} Face;

/* A target that has been placed under that name; or else a position; or else a direction. */
typedef struct {
    char name[MAX_NAME_BYTES + 1];
    Position position;
    DirectionWord direction;
} AimTarget;

typedef struct {
    Influence influence;
    AimTarget target;
    DirectionWord offset_direction;
    float offset_degrees;
    bool head_only;
} Gaze;

/* One stroke, there and back. */
#define QUICKEST_HEAD_STROKE MILLISECONDS(100)

typedef struct {
    HeadLexeme lexeme;
    float amount;
    int repetition;     /* strokes after the first */
    bool stroke_pinned; /* the message gave `stroke`, so a stroke must peak there */
} HeadMove;

/* Phoneme letters to mouth, or a voice. */
typedef struct {
    Phones phones;
    bool anticipates;
    Optional expressivity;
    VoiceSpec *voice_spec;
    struct VoicePlayback *playback; /* the voice as it is played, in a scheduler's solution */
} Speech;

/* A named gesture or a sentence of signs: a script that plays as one behaviour. */
typedef struct {
    struct Script *script;
    Hand hand;                   /* HAND_NONE if the message gave none */
    BmlTime phases[SYNC_COUNT];  /* its sync points, at the script's own pace */
    float amount, height, width; /* of a named gesture; see Variation */
    const char *name;            /* of a gesture that the planner chose; its repertoire owns it */
    Marks *glosses;              /* where each sign begins, at that pace; NULL for a gesture */
} Composite;

typedef struct {
    AimTarget target;
    Hand hand; /* HAND_NONE for the one on the target's side */
} Pointing;

/* What is not given stays as it is. Arrays are left, then right. */
typedef struct {
    BodyStance stance;
    BodyLean lean;
    LimbPose arms[2], legs[2];
} BodyPosture;

static inline bool posture_moves_trunk_or_legs(const BodyPosture *posture) {
    return posture->stance || posture->lean || posture->legs[0] || posture->legs[1];
}

/* Each is left as it is unless it is given. */
typedef struct {
    State state;
    Optional life, expressivity;
} StateChange;

/* How each of a constraint's other points relates to its first. */
typedef enum { RELATION_TOGETHER, RELATION_BEFORE, RELATION_AFTER } Relation;

enum { MAX_ANIMATION_NAME_BYTES = 64 };

/* Each 2D face decides what an animation shows. */
typedef struct {
    char name[MAX_ANIMATION_NAME_BYTES + 1];
    float frames; /* its counter runs from 0 to this */
} Animation;

/* What BML 1.0's feedback repeats of the element that a behaviour was read from. */
typedef struct {
    const char *name;      /* static */
    const char *attribute; /* the one that the standard requires, or NULL; static */
    char value[];          /* of that attribute */
} SourceElement;

typedef struct {
    BehaviourKind kind;
    char *id;                 /* NULL if its progress is not reported */
    BmlTime sync[SYNC_COUNT]; /* from the block's start, all filled in, never decreasing */
    bool shift;               /* the target becomes the rest pose */
    Priority priority;
    uint32_t listed;       /* its place among the script's behaviours of low priority */
    bool follows_dominant; /* a part of a named gesture, to be mirrored for a left-hander */
    bool is_required;      /* the block is not played without it */
    bool is_borrowed;      /* another behaviour owns its strings and arrays */

    /* For the scheduler. If there are pins, `sync` gives only the behaviour's natural pace. */
    Pins pins;        /* in the order of their points */
    unsigned anchors; /* bit n: the message gave sync point n as a number, so it stays put */
    char *place; /* in the message, for later warnings; NULL inside a named gesture or a sign */
    char *target_place; /* in the message, of a target that has to have been placed */

    SourceElement *element; /* NULL unless it was read from BML 1.0 */

    /* From the scheduler. A behaviour that begins before its end is known holds its pose under a
     * number of its own, so that it can be released at `relax` without the rest of its block. */
    uint16_t hold_id;
    bool releases_hold;

    union {
        Face face;
        Gaze gaze;
        HeadMove head;
        Speech speech;
        Gesture gesture;
        Animation animation;
        Composite composite;
        Pointing pointing;
        BodyPosture posture;
        StateChange state_change;
        Relation relation;
    };
} Behaviour;

static inline bool kind_is_composite(BehaviourKind kind) {
    return kind == KIND_NAMED_GESTURE || kind == KIND_SIGN;
}

/* What a gaze or a pointing is aimed at; NULL for other kinds. */
const AimTarget *behaviour_aim_target(const Behaviour *behaviour);

/* Whether it is a gesture with any of those GesturePart bits. */
static inline bool behaviour_has_part(const Behaviour *behaviour, unsigned parts) {
    return behaviour->kind == KIND_GESTURE && (behaviour->gesture.parts & parts);
}

/* A written-out gesture of the arms may be a sign, to which a still hand and a still face belong
 * too. */
static inline bool behaviour_may_be_sign(const Behaviour *behaviour) {
    return behaviour->kind == KIND_SIGN || (behaviour_has_part(behaviour, GESTURE_PLAYED_BY_ARM) &&
                                            behaviour->gesture.manner != MANNER_LOOSE);
}

bool behaviour_needs_scheduler(const Behaviour *behaviour);

/* The time, from the block's start, at which a named gesture or a sentence plays the time `written`
 * of its own script. Sync points that coincide there may have been stretched apart: an arrival then
 * takes the first of them, and a departure the last. */
BmlTime composite_time(const Behaviour *composite, BmlTime written, bool is_arrival);
