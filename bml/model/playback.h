/* A voice as one block plays it. If the audio runs out before more has arrived, the audio, the lips
 * and the word events all pause, and then go on together. */
#pragma once

#include "base/clock.h"
#include "bml/model/voice_spec.h"

/* From the time `from` in the voice, playing is late by `delay`, which includes earlier pauses. */
typedef struct {
    BmlTime from, delay;
} Pause;

typedef struct VoicePlayback {
    const VoiceSpec *voice_spec;
    Voice *voice; /* the spec's if it has one, and otherwise owned */
    ARRAY(Pause) pauses;
    ARRAY(const Mark *)
    referenced_words;       /* words that are reported because a reference names them */
    MarkList unreached;     /* marks and words to report, which the audio has not reached */
    MarkList newly_reached; /* marks and words to report that the last chunk reached */
    size_t listed_marks, listed_words; /* how many of the voice's have been put in `unreached` */
    size_t sentences;                  /* of its text, that have been fed */
    uint64_t ticket;                   /* by which a synthesizer addresses it; 0 if none does */
    BmlTime wanted; /* the length that it needs to be ready, unless it is complete */
    BmlTime due;    /* its start, counted from its block's start; BML_NEVER until known */

    /* On the character's clock. */
    BmlTime ready;    /* the earliest that it can start, or BML_NEVER */
    BmlTime fed;      /* when it last got a chunk */
    BmlTime start;    /* BML_NEVER until it has started */
    BmlTime silenced; /* when another speech cut it off, or BML_NEVER */
} VoicePlayback;

/* `spec` must outlive it. For a text, this calls the synthesizer. */
VoicePlayback *playback_create(const VoiceSpec *spec, BmlTime now, Report *report);
void playback_destroy(VoicePlayback *playback);
size_t playback_bytes(const VoicePlayback *playback);

/* The voice must be incomplete, and must not refuse the chunk. */
void playback_feed(VoicePlayback *playback, const Chunk *given, BmlTime now, Report *report);

/* The words of the next sentence to synthesize, as BmlSentence has them. The caller frees them. The
 * voice must be an incomplete text. */
char *playback_next_sentence(const VoicePlayback *playback, bool *is_last);

/* Makes the word be reported as progress, because a reference names it. */
void playback_report_word(VoicePlayback *playback, const Mark *mark);

static inline Pause playback_last_pause(const VoicePlayback *playback) {
    return playback->pauses.count ? playback->pauses.items[playback->pauses.count - 1] : (Pause){0};
}

/* How long after its start the voice's `time` is played. BML_NEVER stays so. */
BmlTime playback_offset(const VoicePlayback *playback, BmlTime time);

/* How much of the voice has been played by `now`, which is not before the last feed. */
BmlTime playback_played(const VoicePlayback *playback, BmlTime now);
