/* What each code of the non-manual tiers asks of the face, the head and the trunk. */
#pragma once

#include "bml/sigml/common/attributes.h"

/* Each comment gives the type of an Action's value. */
typedef enum {
    ACTION_NONE,
    ACTION_FACE,  /* a Lexeme */
    ACTION_HEAD,  /* a HeadLexeme */
    ACTION_GAZE,  /* a DirectionWord */
    ACTION_BODY,  /* a BodyMovement */
    ACTION_RAISE, /* the Side of the shoulder */
    ACTION_HUNCH, /* likewise */
    ACTION_KIND_COUNT,
} ActionKind;

typedef struct {
    ActionKind kind;
    int value;
    double amount;
} Action;

typedef enum {
    RHYTHM_HELD,
    RHYTHM_ONCE,     /* there and back */
    RHYTHM_REPEATED, /* there and back, several times */
    RHYTHM_IN_TURN,  /* the actions, one after another */
    RHYTHM_AT_END,   /* a blink as the item ends */
} Rhythm;

typedef struct {
    const char *name;
    Rhythm rhythm;
    Action actions[3];
    const char *sounds; /* SAMPA that is mouthed meanwhile, or NULL */
} Code;

/* The Codes of an element such as "eye_brows". The table is empty if the element takes none. */
NameTable codes_of(const char *element);
