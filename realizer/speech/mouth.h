/* The talking mouth: one utterance at a time, on top of the expression. */
#pragma once

#include "realizer/face/face_map.h"
#include "realizer/motion/schedule.h"
#include "realizer/motion/track.h"
#include "realizer/speech/voice_player.h"

typedef struct {
    uint64_t block;
    BmlTime start;
    VoicePlayer *voice_player; /* NULL unless the utterance is a voice's */
    unsigned revision;         /* of that voice */
    Utterance utterance;
    Track remnant; /* where the last utterance left the mouth, fading to zero */
} Mouth;

void mouth_init(Mouth *mouth);

/* Frees the utterance. It may go on being used. */
void mouth_clear(Mouth *mouth);

/* Cuts off whatever was being said. What `speech` points to must last until its block ends or is
 * interrupted. For a voice it takes over a `voice_player`; otherwise that is NULL. */
void mouth_start(Mouth *mouth, const Speech *speech, const Schedule *schedule,
                 VoicePlayer *voice_player);
void mouth_end_block(Mouth *mouth, uint64_t block);
void mouth_interrupt(Mouth *mouth, Interruption interruption);

/* Call it at mouth_next_event, and when a voice has grown. Returns when a stress is about to begin,
 * or BML_NEVER. */
BmlTime mouth_update(Mouth *mouth, BmlTime now);
BmlTime mouth_next_event(const Mouth *mouth);

/* Whether a voice is playing, or waiting for more audio. */
static inline bool mouth_has_voice(const Mouth *mouth) {
    return mouth->voice_player && mouth->voice_player->playback;
}

/* The span of the current utterance, which may be over or empty. */
Span mouth_talking(const Mouth *mouth);
BmlTime mouth_settles(const Mouth *mouth);

/* The posture that speech alone gives the mouth. */
void mouth_articulate(const Mouth *mouth, BmlTime time, float articulators[ARTICULATOR_COUNT]);

/* Adds speech to the expression in `controls`, as shapes or as visemes but never as both, and
 * overrules the expression where a consonant must close. */
void mouth_apply(const Mouth *mouth, bool as_visemes, BmlTime time, float controls[CONTROL_COUNT]);
