/* Plans the head, the gaze, the brows and the emotion of a speaker. */
#pragma once

#include "realizer/planner/speaker.h"

/* Zeroed, nothing is planned. Each time is when that part may next begin something. */
typedef struct {
    BmlTime next_nod, next_pose, next_look, next_lexeme;
    BmlTime signal_end; /* of a nod or a shake that has a meaning */
    HeadLexeme last_pose;
    Mood mood;
    BmlTime mood_end;
    BmlTime serious_until, grave_until; /* after bad news; see mood_for */
} HeadPlan;

/* `has_stroke` says that the hands mark this accent. */
void head_plan_accent(HeadPlan *plan, Speaker *speaker, const Accent *accent, bool has_stroke);
