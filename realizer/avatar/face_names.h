/* What avatars call the face's controls (see face_map.h), and what stands in for a missing one. */
#pragma once

#include "realizer/face/face_map.h"
#include "realizer/skeleton/name_words.h"

/* The name that overrides and reports use. NULL for a control that never moves. */
const char *control_name(int control);

/* Whether the word before the name's last `length` letters is a part that `shape` is not of. */
bool is_of_another_part(const Name *name, int length, int shape);

/* The VRM preset that shows a control. */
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

/* The targets that show a control in one family of avatars. The row applies if the avatar has the
 * first target. */
typedef struct {
    int control;
    struct SpellingTerm {
        const char *name;
        short percent;
    } terms[MAX_SPELLING_TERMS];
    Matching matching;
} SpellingRow;

/* A control with no targets uses those of one or two others, at a lower gain. */
typedef struct {
    int control;
    struct StandInTerm {
        int source;
        short percent;
    } terms[2];
} StandInRow;

/* The first row that applies to a control wins. A control of NONE ends each table. */
extern const PresetRow preset_rows[];
extern const SpellingRow spelling_rows[];
extern const StandInRow stand_in_rows[];
