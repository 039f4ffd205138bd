/* A typed behaviour back to JSON, by the field table. */
#pragma once

#include "bml/model/behaviour.h"

/* One line of JSON, with no id and no times, that repeats the shift. `shift` is a gaze, a
 * posture, a gesture, or a face with at most one lexeme. The caller frees the text. */
char *write_shift(const Behaviour *shift);
