/* What each code of the non-manual tiers asks of the face, the head and the trunk. */
#pragma once

#include "bml/sigml/attributes.h"

typedef enum {
    ACT_NONE,
    ACT_FACE,  /* a Lexeme */
    ACT_HEAD,  /* a HeadLexeme */
    ACT_GAZE,  /* a Target */
    ACT_BODY,  /* a BodyMovement */
    ACT_RAISE, /* a Side's shoulder */
    ACT_HUNCH,
    ACT_KIND_COUNT,
} ActKind;

typedef struct {
    ActKind kind;
    int value;
    double amount;
} Act;

typedef enum {
    RHYTHM_HELD,
    RHYTHM_ONCE,     /* there and back */
    RHYTHM_REPEATED, /* the same, several times */
    RHYTHM_IN_TURN,  /* its acts, one after another */
    RHYTHM_AT_END,
} Rhythm;

typedef struct {
    const char *name;
    Rhythm rhythm;
    Act acts[3];
    const char *sounds; /* SAMPA that is mouthed meanwhile, or NULL */
} Code;

/* The codes of an element such as "eye_brows". There are none for any other name. */
Rows codes_of(const char *element);
