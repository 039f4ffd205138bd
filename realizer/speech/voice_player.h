/* Plays a recital a slice at a time. Each slice gives the listener its sound, and looks just far
 * enough ahead to find the mouth's shape in it and the stresses that are coming. */
#pragma once

#include "bml/timeline/listener.h"
#include "realizer/speech/lipsync/lipsync.h"

enum { HEARD_STEPS = 16 }; /* that are kept */

typedef struct {
    VoicePlayback *playback; /* NULL once it is over */
    const Block *block;
    Listener *listener;
    BmlTime origin;   /* when the voice's clock was 0, on the character's, as of its last pause */
    BmlTime position; /* on the voice's clock: the end of the last slice */
    size_t next_word;

    /* The ear runs only where the timings leave it something to do. */
    bool is_listening;
    size_t lipsync_offset; /* the sample that it takes for the first */
    int64_t next_step;     /* on the voice's clock */
    LipSync lipsync;
    Heard heard[HEARD_STEPS];
} VoicePlayer;

/* The recital has started. It, `block` and `listener` must last until it is over or cut. Free the
 * result. */
VoicePlayer *voice_player_create(VoicePlayback *playback, const Block *block, Listener *listener);

/* When the next slice is due, or the voice ends; BML_NEVER while it waits for audio. */
BmlTime voice_player_next_event(const VoicePlayer *voice_player);

/* Call it then, and whenever the voice has grown. Returns when a stress is about to begin, or
 * BML_NEVER. */
BmlTime voice_player_update(VoicePlayer *voice_player, BmlTime now);

/* Fades the sound out, after the slice that has been given already. */
void voice_player_cut(VoicePlayer *voice_player, BmlTime now);

/* The posture that the sound suggests at `time`, on the character's clock. */
void voice_player_sample(const VoicePlayer *voice_player, BmlTime time,
                         float mouth[ARTICULATOR_COUNT]);
