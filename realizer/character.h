/* A character is a timeline, a body, its 2D faces, what it does by itself, and the clock that takes
 * them through their events in step. character.c runs the clock, perform.c takes messages, and
 * status.c and feedback.c report. */
#pragma once

#include "bml/timeline/requests.h"
#include "bml/timeline/timeline.h"
#include "realizer/body/body.h"
#include "realizer/face2d/face_set.h"
#include "realizer/planner/hearing.h"
#include "realizer/planner/planner.h"
#include "realizer/shifts.h"

struct BmlCharacter {
    BmlTime now;
    BmlTime next_instant; /* when advancing next has more to do than to move the clock */
    Timeline timeline;
    Body body;
    FaceSet face_set;
    Shifts shifts;
    LowPriority low;
    Planner planner;
    Hearing hearing;
    BmlAdmission *admit; /* or NULL */
    void *admission_user;

    /* Kept for the caller to read. */
    Report issues;
    BmlHeard heard;
    OwnedRequest request;
};

/* Begins an instant at the present time, which the next bml_character_advance finishes. Call it
 * before changing the character. */
void character_wake(BmlCharacter *character);

/* These two stop the mouth and the planner for a block whose voices have just been paused, and set
 * them going again. `character` is a BmlCharacter. */
void character_pause_speech(void *character, const Block *block);
void character_resume_speech(void *character, const Block *block);
