/* The talking mouth: one speech at a time, mixed over the expression, and its audio. */
#pragma once

#include "bml/timeline/block.h"
#include "realizer/face/face_map.h"
#include "realizer/motion/schedule.h"
#include "realizer/motion/track.h"
#include "realizer/speech/viseme_curves.h"

typedef struct VoicePlayer VoicePlayer;

typedef struct {
    uint64_t block;
    BmlTime start;
    VoicePlayer *player; /* owned; NULL for a speech that has only phonemes */
    unsigned revision;   /* of the voice, when `curves` was compiled */
    VisemeCurves curves;
    Track residual; /* the gap in pose at the last cut, fading to zero */
} Mouth;

void mouth_init(Mouth *mouth);

/* Frees the current speech. The mouth can still be used. */
void mouth_clear(Mouth *mouth);

/* Cuts off the current speech. A voice's audio goes to `listener`. It, `block` and what `speech`
 * points to must last until the block ends or is interrupted. */
void mouth_start(Mouth *mouth, const Speech *speech, const Schedule *schedule, const Block *block,
                 Listener *listener);

/* Drops the mouth's pointers into a block that is about to be freed. */
void mouth_end_block(Mouth *mouth, uint64_t block);
void mouth_interrupt(Mouth *mouth, Interruption interruption);

/* Call it at mouth_next_event, and when a voice has grown. Returns the time of a coming stress, or
 * BML_NEVER. */
BmlTime mouth_update(Mouth *mouth, BmlTime now);
BmlTime mouth_next_event(const Mouth *mouth);

/* Whether a voice is playing, or waiting for more audio. */
bool mouth_has_voice(const Mouth *mouth);

/* The block of that voice, or NULL. */
const Block *mouth_voice_block(const Mouth *mouth);

/* The span of the current speech, which may be over or empty. */
Span mouth_talking(const Mouth *mouth);
BmlTime mouth_settles(const Mouth *mouth);

/* The pose that speech alone gives the mouth. */
void mouth_articulate(const Mouth *mouth, BmlTime time, float articulators[ARTICULATOR_COUNT]);

/* Adds speech to the expression in `controls`, as shapes or as visemes but never as both. Where a
 * consonant closes the lips, it overrides the expression. */
void mouth_apply(const Mouth *mouth, bool as_visemes, BmlTime time, float controls[CONTROL_COUNT]);
