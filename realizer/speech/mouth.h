/* The talking mouth: one utterance at a time, on top of the expression. */
#pragma once

#include "realizer/face/face_map.h"
#include "realizer/motion/schedule.h"
#include "realizer/motion/track.h"
#include "realizer/speech/visemes.h"

typedef struct {
    uint64_t block;
    BmlTime start;
    Utterance utterance;
    Track remnant; /* where the last utterance left the mouth, fading to zero */
} Mouth;

void mouth_init(Mouth *mouth);

/* Frees the utterance. It may go on being used. */
void mouth_clear(Mouth *mouth);

/* Cuts off whatever was being said. `speech` must last until it ends or is interrupted. */
void mouth_start(Mouth *mouth, const Speech *speech, const Schedule *schedule);
void mouth_interrupt(Mouth *mouth, Interruption interruption);

/* Call it at mouth_next_event. */
void mouth_update(Mouth *mouth, BmlTime now);
BmlTime mouth_next_event(const Mouth *mouth);

/* The span of the current utterance, which may be over or empty. */
Span mouth_talking(const Mouth *mouth);
BmlTime mouth_settles(const Mouth *mouth);

/* The posture that speech alone gives the mouth. */
void mouth_articulate(const Mouth *mouth, BmlTime time, float articulators[ARTICULATOR_COUNT]);

/* Adds speech to the expression in `controls`, as shapes or as visemes but never as both, and
 * overrules the expression where a consonant must close. */
void mouth_apply(const Mouth *mouth, bool as_visemes, BmlTime time, float controls[CONTROL_COUNT]);
