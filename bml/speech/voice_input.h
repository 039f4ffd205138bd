/* Adds to a voice: the chunks of its sender, and the answers of a synthesizer or an aligner. A
 * whole speech is added as one chunk, and a stream as many. */
#pragma once

#include "bml/speech/voice.h"

/* Where a chunk is added. */
typedef struct {
    BmlTime unplayed; /* the first time that has not been played */
    Report *report;   /* gets warnings */
    const Path *path;
} ChunkPlace;

/* Whether the sender's chunk can be added. If not, the cause is reported. */
bool voice_accepts(Voice *voice, const Chunk *chunk, Report *report, const Path *path);

/* Adds a chunk that the voice accepts. Returns NULL, or why its audio could not all be decoded,
 * which the caller frees; that was then the last chunk. */
char *voice_add(Voice *voice, const Chunk *chunk, ChunkPlace place);

/* Takes the unfinished word of its text to be finished. */
void voice_close_word(Voice *voice, ChunkPlace place);

/* Adds an answer for the voice's work. Returns NULL, or why it cannot, which the caller frees. */
char *voice_add_answer(Voice *voice, const Chunk *chunk, ChunkPlace place);

/* Leaves the rest of the transcript untimed. */
void voice_stop_aligning(Voice *voice, ChunkPlace place);
