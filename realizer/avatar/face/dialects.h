/* What avatars call the controls, and what will do for a control that an avatar lacks. */
#pragma once

#include "realizer/face/face_map.h"

/* As users write it in overrides. NULL for one that never moves. */
const char *control_name(int control);

/* A VRM preset that is a control. */
typedef struct {
    int control;
    const char *preset;
} PresetRow;

enum { MAX_SPELLING_TERMS = 4 };

/* One family's way to show a control. It applies if the avatar has the first target. */
typedef struct {
    int control;
    struct SpellingTerm {
        const char *name; /* under any prefix */
        short percent;
    } terms[MAX_SPELLING_TERMS];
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
