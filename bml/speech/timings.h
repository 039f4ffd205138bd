/* Turns a chunk's timings into a voice's words, marks and phones. */
#pragma once

#include "bml/speech/voice.h"

/* A chunk as it is added to a voice. */
typedef struct {
    Voice *voice;
    BmlTime origin; /* of the chunk's times */

    /* The first time that has not been played. A word or mark before it is moved there, so that it
     * is still reported. */
    BmlTime unplayed;
    Report *report;
    const Path *path;
} ChunkContext;

/* For a chunk from the speech's sender. */
void timings_add_given(const ChunkContext *context, const Chunk *chunk);

/* For the answer of a synthesizer or an aligner, whose words are the next that `work` is for. */
void timings_add_answer(const ChunkContext *context, const Chunk *chunk, VoiceWork work);

/* Gives the voice the marks that its text has gained, and for SOURCE_TEXT the words too. */
void timings_read_text(const ChunkContext *context);

/* How many of the voice's words and marks count against MAX_MARKS. */
size_t timings_count_unplayed(const Voice *voice);
