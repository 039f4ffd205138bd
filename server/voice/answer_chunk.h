/* Writes an answer as a `chunk` message. That times the words as the sender wrote them, and counts
 * from the speech's start. */
#pragma once

#include "server/voice/reading/reading.h"
#include "server/voice/timing.h"

/* It borrows all that it points to. A part of an answer has only a sound. */
typedef struct {
    const BmlVoiceRequest *request;
    const Reading *reading;
    size_t word_count; /* of the written words that are answered */
    Sound sound;       /* what has not been sent yet */

    /* Times in the engine's sound, or the aligner's. `spoken` are the reading's words, or none. */
    TimingList spoken, phonemes;
    BmlTime from;        /* the time that is the request's offset */
    BmlTime until;       /* the end of an engine's sound, or 0 for an aligner's */
    const char *warning; /* beside the reading's; or NULL */
} AnswerChunk;

/* The caller frees it. */
char *answer_chunk_print(const AnswerChunk *chunk);
