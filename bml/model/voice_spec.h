/* What a message gave of a speech's voice. */
#pragma once

#include "bml/speech/voice.h"

typedef struct {
    VoiceSource source;
    Voice *voice; /* if that was all of it. Otherwise these are its beginning: */
    Prose prose;
    Chunk chunk;
    bool reports_words;
} VoiceSpec;

/* Frees it and all that it owns. NULL is allowed. */
void voice_spec_destroy(VoiceSpec *spec);

/* About what it holds. */
size_t voice_spec_bytes(const VoiceSpec *spec);
