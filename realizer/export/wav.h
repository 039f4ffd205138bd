/* Collecting a character's voice, and writing it as a WAV file. */
#pragma once

#include "base/report.h"
#include "bml/speech/pcm.h"

/* Continuous sound. */
typedef struct {
    BmlTime start;
    int sample_rate;
    Samples samples;
} AudioSegment;

/* Segments may overlap, and are then mixed. A zeroed track is silent. */
typedef struct {
    ARRAY(AudioSegment) segments;
} AudioTrack;

void audio_track_add(AudioTrack *track, const BmlSound *sound);
void audio_track_clear(AudioTrack *track);

/* When the last sound ends; 0 for silence. */
BmlTime audio_track_end(const AudioTrack *track);

/* A WAV file of what lies between two times, as 16-bit mono at the highest rate of the sounds. The
 * caller frees the data, which is NULL after an error. */
BmlBytes audio_track_write(const AudioTrack *track, BmlTime from, BmlTime until, Report *errors);
