/* What avatars call the controls, and what will do for a control that an avatar lacks. */
#pragma once

#include "realizer/avatar/names.h"
#include "realizer/face/face_map.h"

/* As users write it in overrides. NULL for one that never moves. */
const char *control_name(int control);

/* Whether a name's word before its last `length` letters is some other part of the face than the
 * shape's. */
bool is_of_another_part(const Name *name, int length, int shape);

/* A VRM preset that is a control. */
typedef struct {
    int control;
    const char *preset;
} PresetRow;

enum { MAX_SPELLING_TERMS = 4 };

typedef enum {
    UNDER_ANY_PREFIX,
    UNLESS_OF_ANOTHER_PART, /* a "Smile_L" is the mouth's, but an "Eye_Smile_L" is not */
    AS_WHOLE_NAME,          /* "A" ends many names */
} Matching;

/* One family's way to show a control. It applies if the avatar has the first target. */
typedef struct {
    int control;
    struct SpellingTerm {
        const char *name;
        short percent;
    } terms[MAX_SPELLING_TERMS];
    Matching matching;
} SpellingRow;

/* A control borrows the targets of one or two others. */
typedef struct {
    int control;
    struct Loan {
        int lender;
        short percent;
    } loans[2];
} StandInRow;

/* In each, the first row that applies to a control wins, and NONE ends the table. */
extern const PresetRow preset_rows[];
extern const SpellingRow spelling_rows[];
extern const StandInRow stand_in_rows[];
