/* A typed behaviour back to JSON, by the field table. */
#pragma once

#include "bml/model/behaviour.h"

/* One line of JSON, with no id and no times, that repeats the shift. `shift` is a gaze, a
 * posture, a gesture, or a face with at most one lexeme. The caller frees the text. */
char *write_shift(const Behaviour *shift);

/* One line of JSON for a behaviour that the planner made. It has the sync points that `anchors`
 * lists, counted from `origin`. The caller frees the text. */
char *write_planned(const Behaviour *planned, BmlTime origin);
