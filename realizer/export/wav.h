/* Collecting a character's voice, and writing it as a WAV file. */
#pragma once

#include "base/report.h"
#include "bml/speech/pcm.h"

/* Sound with no break in it. */
typedef struct {
    BmlTime start;
    int sample_rate;
    Samples samples;
} Run;

/* Zeroed, it is silence. */
typedef struct {
    ARRAY(Run) runs;
} Soundtrack;

void soundtrack_add(Soundtrack *track, const BmlSound *sound);
void soundtrack_clear(Soundtrack *track);

/* When the last sound ends; 0 for silence. */
BmlTime soundtrack_end(const Soundtrack *track);

/* A WAV file of what lies between two times, as 16-bit mono at the highest rate of the sounds. The
 * caller frees the data, which is NULL after an error. */
BmlBytes soundtrack_write(const Soundtrack *track, BmlTime from, BmlTime until, Report *errors);
