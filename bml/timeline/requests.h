/* What a timeline's voices ask of a synthesizer and an aligner, and which is needed first. */
#pragma once

#include "bml/timeline/deadlines.h"

/* A request, and the memory that it points to. Zeroed, it is empty. */
typedef struct {
    BmlVoiceRequest request;
    char *text;
    ARRAY(size_t) word_ends;
    ARRAY(BmlTime) word_times;
} OwnedRequest;

void request_clear(OwnedRequest *owned);

/* Whether the voice has something new to ask, and is not waiting for an answer. */
bool request_is_ready(const VoicePlayback *playback);

/* Replaces `owned` by the voice's request, which must be ready. Its samples are the voice's own. */
void request_make(VoicePlayback *playback, OwnedRequest *owned);

/* Call it when an answer has been added. */
void request_note_answer(VoicePlayback *playback, const Chunk *answer);

typedef struct {
    BmlTime due; /* when its answer is needed, on the character's clock; BML_NEVER for none */
    VoicePlayback *playback;
} UrgentRequest;

/* Of those that are ready. */
UrgentRequest requests_most_urgent(const Timeline *timeline, BmlTime now);

/* Stands in for a synthesizer: times the words at an ordinary pace, with no sound. */
Chunk request_answer_in_silence(const VoicePlayback *playback, const BmlVoiceRequest *request);
