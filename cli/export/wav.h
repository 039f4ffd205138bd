/* Collecting a character's voice, and writing it as a WAV file. */
#pragma once

#include "bml/speech/pcm.h"

#include <stdio.h>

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

/* Writes what lies between two times, as 16-bit mono at the highest rate of its sounds. Returns
 * false with errno set. */
bool soundtrack_write(const Soundtrack *track, BmlTime from, BmlTime until, FILE *out);
