/* Plays a voice, a slice of 40 ms at a time. Each slice sends its audio to the listener, and looks
 * just far enough ahead to estimate the mouth's pose and to find the coming stresses. */
#pragma once

#include "bml/timeline/listener.h"
#include "realizer/speech/lipsync/lipsync.h"

enum { KEPT_FRAMES = 16 };

typedef struct {
    VoicePlayback *playback; /* NULL once it is over */
    const Block *block;
    Listener *listener;
    BmlTime origin;   /* the character's time at the voice's time 0, as of the last pause */
    BmlTime position; /* on the voice's clock: the end of the last slice */
    size_t next_word;

    /* Lip sync from audio runs only where the timings do not give the visemes. */
    bool uses_lipsync;
    size_t lipsync_offset; /* the index of the sample at which it was started */
    int64_t next_step;     /* on the voice's clock */
    LipSync lipsync;
    LipSyncFrame frames[KEPT_FRAMES]; /* a ring buffer, indexed by step */
} VoicePlayer;

/* `playback` must have started. All three arguments must last until it is over or cut. The caller
 * frees the result. */
VoicePlayer *voice_player_create(VoicePlayback *playback, const Block *block, Listener *listener);

/* When the next slice is due, or the voice ends; BML_NEVER while it waits for audio. */
BmlTime voice_player_next_event(const VoicePlayer *player);

/* Call it at voice_player_next_event, and whenever the voice has grown. Returns the time of a
 * coming stress, or BML_NEVER. */
BmlTime voice_player_update(VoicePlayer *player, BmlTime now);

/* Stops the voice. Its audio fades out after the slice that has already been sent. */
void voice_player_cut(VoicePlayer *player, BmlTime now);

/* The pose estimated from the audio at `time`, on the character's clock. */
void voice_player_sample(const VoicePlayer *player, BmlTime time, float mouth[ARTICULATOR_COUNT]);
