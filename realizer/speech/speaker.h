/* Plays a recital a slice at a time. Each slice gives the listener its sound, and looks just far
 * enough ahead to find the mouth's shape in it and the stresses that are coming. */
#pragma once

#include "bml/plan/recital.h"
#include "realizer/speech/ear/ear.h"

enum { HEARD_STEPS = 16 }; /* that are kept */

typedef struct {
    Recital *recital; /* NULL once it is over */
    const char *block;
    const BmlListener *listener;
    BmlTime origin;   /* when the voice's clock was 0, on the character's, as of its last pause */
    BmlTime position; /* on the voice's clock: the end of the last slice */
    size_t next_word;

    /* The ear runs only where the timings leave it something to do. */
    bool is_listening;
    size_t ear_offset; /* the sample that it takes for the first */
    int64_t next_step; /* on the voice's clock */
    Ear ear;
    Heard heard[HEARD_STEPS];
} Speaker;

/* The recital has started. It, `block` and `listener` must last until it is over or cut. Free the
 * result. */
Speaker *speaker_create(Recital *recital, const char *block, const BmlListener *listener);

/* When the next slice is due, or the voice ends; BML_NEVER while it waits for audio. */
BmlTime speaker_next_event(const Speaker *speaker);

/* Call it then, and whenever the voice has grown. Returns when a stress is about to begin, or
 * BML_NEVER. */
BmlTime speaker_update(Speaker *speaker, BmlTime now);

/* Fades the sound out, after the slice that has been given already. */
void speaker_cut(Speaker *speaker, BmlTime now);

/* The posture that the sound suggests at `time`, on the character's clock. */
void speaker_sample(const Speaker *speaker, BmlTime time, float mouth[ARTICULATOR_COUNT]);
