/* A voice as one block plays it. If the sound runs out before more has come, everything waits: the
 * sound, the lips and the words go on together after a pause. */
#pragma once

#include "base/clock.h"
#include "bml/model/voice_spec.h"

/* From `from` on the voice's clock, it is `delay` behind its start, counting earlier pauses. */
typedef struct {
    BmlTime from, delay;
} Pause;

typedef struct VoicePlayback {
    const VoiceSpec *voice_spec;
    Voice *voice; /* the voicing's if that is whole, and otherwise its own */
    ARRAY(Pause) pauses;
    ARRAY(const Mark *) cited; /* words that are reported because something is timed by them */
    MarkList ahead;            /* reported marks and words that the sound has not got to, */
    MarkList fresh;            /* and those that it got to with the last clip */
    size_t listed_marks, listed_words; /* so many of the voice's have been in those */
    size_t sentences;                  /* of its text, that have been fed */
    uint64_t ticket;                   /* by which a synthesizer addresses it; 0 if none does */
    BmlTime wanted;                    /* it is not ready until it is this long, or complete */
    BmlTime due; /* its start, from its block's; BML_NEVER until that is known */

    /* On the character's clock. */
    BmlTime ready;    /* from when it can be started, or BML_NEVER */
    BmlTime fed;      /* last */
    BmlTime start;    /* BML_NEVER until it has started */
    BmlTime silenced; /* by another speech, or BML_NEVER */
} VoicePlayback;

/* `voice_spec` must outlive it. */
VoicePlayback *playback_create(const VoiceSpec *voice_spec, BmlTime now, Report *report);
void playback_destroy(VoicePlayback *playback);
size_t playback_bytes(const VoicePlayback *playback);

/* The voice must be incomplete, and must not refuse the clip. */
void playback_feed(VoicePlayback *playback, const Chunk *chunk, BmlTime now, Report *report);

/* The words of the next sentence to synthesize, as BmlSentence has them. The caller frees them. The
 * voice must be an incomplete text. */
char *playback_next_sentence(const VoicePlayback *playback, bool *is_last);

void playback_cite(VoicePlayback *playback, const Mark *mark);

static inline Pause playback_last_pause(const VoicePlayback *playback) {
    return playback->pauses.count ? playback->pauses.items[playback->pauses.count - 1] : (Pause){0};
}

/* How long after its start the voice's `time` is played. BML_NEVER stays so. */
BmlTime playback_offset(const VoicePlayback *playback, BmlTime time);

/* How much of the voice has been played by `now`, which is not before the last feed. */
BmlTime playback_played(const VoicePlayback *playback, BmlTime now);
