/* A voice as one block plays it. If the audio runs out before more has arrived, or the voice is
 * paused, then the audio, the lips and the word events all stop, and later go on together. */
#pragma once

#include "base/clock.h"
#include "bml/model/voice_spec.h"

/* From the time `from` in the voice, playing is late by `delay`, which includes earlier pauses. */
typedef struct {
    BmlTime from, delay;
} Pause;

/* What has been asked of a synthesizer or an aligner. A recording has only the answers, so nothing
 * but `ticket` and `work` may affect what an answer does. */
typedef struct {
    uint64_t ticket; /* by which it is answered; 0 until there has been work */
    VoiceWork work;  /* that the ticket is for */
    bool is_out;     /* a request has been taken, and not answered in full */
    bool has_news;   /* the next request would differ from the last */
    bool is_urgent;
    size_t words_seen;                /* how many the text had at the last request */
    BmlTime window_start, window_end; /* of the audio that an aligner was last given */
    bool may_skip;                    /* if that has none of the words, they come later */
} Asking;

typedef struct VoicePlayback {
    const VoiceSpec *voice_spec;
    Voice *voice; /* owned, unless it is the spec's */
    ARRAY(Pause) pauses;
    ARRAY(const Mark *)
    referenced_words;       /* words that are reported because a reference names them */
    MarkList unreached;     /* marks and words to report, which the audio has not reached */
    MarkList newly_reached; /* those that it has reached since this was last emptied */
    size_t listed_marks, listed_words; /* how many of the voice's have been put in `unreached` */
    Asking asking;
    char *failure; /* of its synthesizer, which ends its block when it has run out; or NULL */
    VoiceChoice usual_choice; /* its character's, when its block arrived */
    BmlTime wanted;           /* the length that it needs to be ready, unless it is complete */
    BmlTime due;              /* its start, counted from its block's start; BML_NEVER until known */
    BmlTime sent;             /* on the voice's clock: how far the mouth has sent its sound */

    /* On the character's clock. */
    BmlTime ready;    /* the earliest that it can start, or BML_NEVER */
    BmlTime fed;      /* when it last got a chunk from its sender, or audio */
    BmlTime text_fed; /* when it last got text */
    BmlTime start;    /* BML_NEVER until it has started */
    BmlTime silenced; /* when another speech cut it off, or BML_NEVER */
    BmlTime paused;   /* when a `pause` stopped it at `sent`, or BML_NEVER */
} VoicePlayback;

/* `spec` must outlive it. */
VoicePlayback *playback_create(const VoiceSpec *spec, BmlTime now, Report *report);
void playback_destroy(VoicePlayback *playback);
size_t playback_bytes(const VoicePlayback *playback);

/* Whether the times of its end and of all its words are known. */
static inline bool playback_is_timed(const VoicePlayback *playback) {
    return playback->voice->is_complete && playback->paused == BML_NEVER;
}

/* These four are as in voice_input.h. A fault of the sender's audio is a warning. */
void playback_feed(VoicePlayback *playback, const Chunk *chunk, BmlTime now, Report *report);
char *playback_add_answer(VoicePlayback *playback, const Chunk *chunk, BmlTime now, Report *report);
void playback_close_word(VoicePlayback *playback, BmlTime now, Report *report);
void playback_stop_aligning(VoicePlayback *playback, BmlTime now, Report *report);

/* Whether it has anything left that a pause would hold back. */
bool playback_can_pause(const VoicePlayback *playback);
void playback_pause(VoicePlayback *playback, BmlTime now);
void playback_resume(VoicePlayback *playback, BmlTime now);

/* Frees what was played long ago. Returns whether that changed its size. */
bool playback_free_played(VoicePlayback *playback);

/* Makes the word be reported as progress, because a reference names it. */
void playback_report_word(VoicePlayback *playback, const Mark *mark);

static inline Pause playback_last_pause(const VoicePlayback *playback) {
    return playback->pauses.count ? playback->pauses.items[playback->pauses.count - 1] : (Pause){0};
}

/* How long after its start the voice's `time` is played, or BML_NEVER if that is not known. */
BmlTime playback_offset(const VoicePlayback *playback, BmlTime time);

/* How long after its start it runs out of what has arrived, or stops for a pause. */
BmlTime playback_known_length(const VoicePlayback *playback);

/* How much of the voice has been played by `now`, which is not before the last feed. */
BmlTime playback_played(const VoicePlayback *playback, BmlTime now);
