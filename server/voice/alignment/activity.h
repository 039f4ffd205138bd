/* Voice activity detection, by loudness. */
#pragma once

#include "server/voice/timing.h"

typedef struct {
    BmlTime start, end;
} Span;

typedef ARRAY(Span) Spans;

enum { ACTIVITY_STEP = 10 * BML_MILLISECOND };

/* For each step, 0 if it is not speech; or else how many decibels the speech there rises above the
 * quietest moment near it, which is a measure of how clear it is. */
typedef ARRAY(float) Activity;

/* Speech is what rises and falls as syllables do, so tones, steady noise and much music are not.
 * The caller frees the items. */
Activity activity_of(Sound sound);

/* The speech between pauses, in order. The caller frees the items. */
Spans activity_find_speech(Sound sound);
